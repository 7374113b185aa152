/** A scripted model behind a real socket, speaking OpenAI's chat completions and Anthropic's messages. */
import { Result } from "effect";
import {
  piecesOf,
  promptTokens,
  rejectionOf,
  replyTokens,
  SCRIPTED_WINDOW,
  type ScriptedRequest,
  type TurnError,
} from "../../connectors/models/script.ts";
import { anthropic } from "./model-server-anthropic.ts";
import type { Dialect, Prompt, ServerTurn, Speech } from "./model-server-dialect.ts";
import { openai } from "./model-server-openai.ts";

export type { Quirks, ServerTurn } from "./model-server-dialect.ts";

/**
 * Deno.serve does not reliably notice a hang-up before an answer has begun. So a request's signal aborts
 * only while an async iterable `text` is streaming.
 */
export type ServerScript = (request: ScriptedRequest) => ServerTurn | Promise<ServerTurn>;

export interface ServedRequest extends ScriptedRequest {
  readonly body: Prompt["body"];
  readonly headers: Headers;
  readonly bytes: number;
  /** `performance.now()` on arrival. */
  readonly at: number;
}

export interface ModelServer {
  /** Ends in `/v1`. */
  readonly url: string;
  /** Every readable request, rejected or not. */
  readonly requests: ServedRequest[];
  close(): Promise<void>;
}

const DIALECTS: Record<string, Dialect> = { "/v1/chat/completions": openai, "/v1/messages": anthropic };
const EVENT_STREAM = { headers: { "content-type": "text/event-stream" } };

export function startModelServer(
  script: ServerScript,
  options: { window?: number; key?: string } = {},
): ModelServer {
  const window = options.window ?? SCRIPTED_WINDOW;
  const requests: ServedRequest[] = [];
  const closing = new AbortController();

  async function route(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    const dialect = DIALECTS[pathname];
    const key = request.headers.get("x-api-key") ??
      request.headers.get("authorization")?.slice("Bearer ".length);

    if (options.key !== undefined && key !== options.key) {
      return refuse(dialect ?? openai, { status: 401, message: `Incorrect API key provided: ${key}` });
    }
    if (pathname === "/v1/models") {
      return Response.json({ object: "list", data: [{ id: "scripted", max_model_len: options.window }] });
    }
    return dialect ? await complete(request, dialect) : new Response("404 page not found", { status: 404 });
  }

  async function complete(request: Request, dialect: Dialect): Promise<Response> {
    const at = performance.now();
    const headers = new Headers(request.headers);
    const raw = await request.bytes();
    const read = Result.try(() => dialect.read(new TextDecoder().decode(raw)));
    if (Result.isFailure(read)) return refuse(dialect, { status: 400, message: String(read.failure) });

    const prompt = read.success;
    const { body, model, system, messages } = prompt;
    const caller = new AbortController();
    const tools = prompt.tools.map((tool) => tool.name);
    const served = {
      model,
      system,
      tools,
      messages,
      signal: caller.signal,
      body,
      headers,
      bytes: raw.length,
      at,
    };
    requests.push(served);

    const input = promptTokens(system, prompt.tools, messages);
    const rejection = prompt.fault
      ? { status: 400, message: prompt.fault }
      : rejectionOf(messages, input, window);
    if (rejection) return refuse(dialect, rejection);

    const turn = await script(served);
    if (turn.error) return refuse(dialect, turn.error);

    const events = prompt.answer(speechOf(turn, input));
    const paced = typeof turn.text === "object";
    return new Response(
      paced ? streamOf(events, caller) : (await Array.fromAsync(events)).join(""),
      EVENT_STREAM,
    );
  }

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, signal: closing.signal, onListen() {} }, route);
  return {
    url: `http://127.0.0.1:${server.addr.port}/v1`,
    requests,
    close(): Promise<void> {
      closing.abort();
      return server.finished;
    },
  };
}

function speechOf(turn: ServerTurn, input: number): Speech {
  const { thinking, text = "", quirks = {} } = turn;
  const calls = (turn.calls ?? []).map(({ name, args }, at, all) => {
    const json = JSON.stringify(args);
    const cut = at === all.length - 1 ? quirks.cutArguments : undefined;
    const sent = cut ? json.slice(0, cut === "halfway" ? json.length / 2 : 0) : json;
    return { id: `call_${crypto.randomUUID().slice(0, 8)}`, name, args, pieces: [...piecesOf(sent)] };
  });

  let said = (thinking ?? "") + calls.map((call) => call.name + call.pieces.join("")).join("");
  async function* say(): AsyncGenerator<string> {
    for await (const piece of typeof text === "string" ? piecesOf(text) : text) {
      said += piece;
      yield piece;
    }
  }

  return {
    thinking,
    text: say(),
    calls,
    usage: () =>
      turn.usage === undefined ? { input, output: replyTokens([{ type: "text", text: said }]) } : turn.usage,
    quirks: { finish: quirks.cutArguments && "none", ...quirks },
  };
}

function streamOf(events: AsyncGenerator<string>, caller: AbortController): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  return new ReadableStream({
    async pull(stream): Promise<void> {
      const next = await events.next();
      if (caller.signal.aborted) return;
      if (next.done) stream.close();
      else stream.enqueue(encoder.encode(next.value));
    },
    cancel: () => caller.abort(),
  });
}

function refuse(dialect: Dialect, error: TurnError): Response {
  const headers = new Headers();
  if (error.retryAfter !== undefined) headers.set("retry-after", String(error.retryAfter));
  return Response.json(dialect.errorBody(error), { status: error.status, headers });
}
