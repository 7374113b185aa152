/** A model that follows a script, in process. It streams, can be interrupted and keeps to its output limit. */
import { Effect, Layer } from "effect";
import { costOf } from "../../machines/budget.ts";
import type { Block, ModelFailure } from "../../machines/model.ts";
import { failureOf } from "./failure.ts";
import { type ModelAnswer, type ModelInfo, type ModelRequest, Models, ROOM_TO_ANSWER } from "./models.ts";
import {
  CHARS_PER_TOKEN,
  piecesOf,
  promptTokens,
  rejectionOf,
  replyTokens,
  type Script,
  SCRIPTED_WINDOW,
  type Turn,
  type TurnError,
} from "./script.ts";

export type { Script, ScriptedRequest, Turn } from "./script.ts";

export function scriptedModels(
  script: Script,
  options: { window?: number; price?: ModelInfo["price"] } = {},
): Layer.Layer<Models> {
  const { price = { input: 0, output: 0 } } = options;
  const windowOf = (ref: ModelRequest["ref"]): number => options.window ?? ref.window ?? SCRIPTED_WINDOW;

  return Layer.succeed(Models, {
    describe: (ref) =>
      Effect.succeed({
        window: windowOf(ref),
        maxOutput: Math.min(8192, Math.floor(windowOf(ref) / 4)),
        minOutput: ROOM_TO_ANSWER,
        price,
      }),
    call: (request) => play(script, request, windowOf(request.ref), price),
  });
}

const play = Effect.fnUntraced(
  function* (
    script: Script,
    request: ModelRequest,
    window: number,
    price: ModelInfo["price"],
  ): Effect.fn.Return<ModelAnswer, ModelFailure> {
    const { ref, system, messages } = request;
    const input = promptTokens(system, request.tools, messages);
    const rejection = rejectionOf(messages, input, window);
    if (rejection) return yield* fail(rejection, request);

    const caller = new AbortController();
    const tools = request.tools.map((tool) => tool.name);
    const { turn, text } = yield* Effect.promise(async () => {
      const turn = await script({ model: ref.model, system, tools, messages, signal: caller.signal });
      return { turn, text: await streamText(turn.text ?? "", request.onText, caller.signal) };
    }).pipe(Effect.onInterrupt(() => Effect.sync(() => caller.abort())));
    if (turn.error) return yield* fail(turn.error, request);

    const whole = blocksOf(turn, text);
    const cut = replyTokens(whole) > request.maxOutput || undefined;
    const blocks = cut ? blocksOf({}, text.slice(0, request.maxOutput * CHARS_PER_TOKEN)) : whole;
    const usage = turn.usage === undefined ? { input, output: replyTokens(blocks) } : turn.usage;
    return {
      reply: { blocks, cut, by: { api: "scripted", provider: ref.provider, model: ref.model } },
      usage: usage && usage.input + usage.output > 0
        ? { ...usage, usd: costOf({ input: usage.input, price }, usage.output).usd }
        : undefined,
    };
  },
);

async function streamText(
  text: string | AsyncIterable<string>,
  onText: (delta: string) => void,
  signal: AbortSignal,
): Promise<string> {
  let whole = "";
  for await (const piece of typeof text === "string" ? piecesOf(text) : text) {
    if (signal.aborted) break;
    whole += piece;
    onText(piece);
  }
  return whole;
}

function blocksOf(turn: Turn, text: string): Block[] {
  const blocks: Block[] = [];
  if (turn.thinking) blocks.push({ type: "thinking", text: turn.thinking });
  if (text.trim()) blocks.push({ type: "text", text });
  for (const { name, args } of turn.calls ?? []) {
    // Arguments cross a wire as JSON, which drops what is undefined and shares nothing with the script.
    blocks.push({
      type: "call",
      id: `call_${crypto.randomUUID()}`,
      name,
      args: JSON.parse(JSON.stringify(args)),
    });
  }
  return blocks;
}

function fail(error: TurnError, request: ModelRequest): Effect.Effect<never, ModelFailure> {
  const retryAfterMs = error.retryAfter === undefined ? undefined : error.retryAfter * 1000;
  const symptom = { status: error.status, detail: error.message, retryAfterMs };
  return Effect.fail(
    failureOf(symptom, { name: request.ref.provider, model: request.ref.model, key: request.key }),
  );
}
