/** The real program in a process of its own, on a real disk and real sockets, ended with SIGKILL. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { Turn } from "../../connectors/models/script.ts";
import { hasEnded } from "../../machines/task.ts";
import type { HomePaths } from "../../storage/home.ts";
import { Failure } from "../failure.ts";
import { apiOver, TOKEN } from "./person.ts";
import type { Stage } from "./play.ts";
import type { Scenario } from "./scenario.ts";
import { World } from "./world.ts";

const PATIENCE_MS = 10_000;

/** `jitter` gives a wait in milliseconds, so that kills also land inside Vak's own work. */
export function realStage(
  home: HomePaths,
  scenario: Scenario,
  jitter: () => number,
): Stage & AsyncDisposable {
  const closing = new AbortController();
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen: () => {}, signal: closing.signal },
    (request) => answer(world, request),
  );
  const host = `127.0.0.1:${server.addr.port}`;
  const world: World = new World(scenario, `http://${host}`, () => 0);
  let child: ChildProcess | undefined;
  let url = "";
  let commandMoves = 4;
  let idleSince: number | undefined;

  async function start(): Promise<void> {
    const { PATH, HOME, DENO_DIR } = process.env;
    const env = {
      PATH,
      HOME,
      DENO_DIR,
      VAK_HOME: home.root,
      VAK_TOKEN: TOKEN,
      VAK_ALLOW_HOSTS: host,
      VAK_MODEL: "proof",
      VAK_MODEL_URL: `${world.site}/v1`,
    };
    const program = Deno.build.standalone
      ? []
      : ["run", "--allow-all", "--no-config", "--no-lock", "--quiet", Deno.mainModule];
    // The channel ends the server if this process dies.
    child = spawn(Deno.execPath(), [...program, "serve", "--port", "0"], {
      env,
      stdio: ["ignore", "pipe", "inherit", "ipc"],
    });
    const [greeting] = await Promise.race([once(child.stdout ?? child, "data"), once(child, "exit")]);
    url = /http:\S+/.exec(String(greeting))?.[0] ?? "";
    if (!url) throw new Failure("Vak did not start for the proof.");
  }

  async function crash(): Promise<void> {
    const dying = child;
    child = undefined;
    if (!dying || dying.exitCode !== null) return;
    await Promise.all([once(dying, "exit"), dying.kill("SIGKILL")]);
    // Requests that it had already written must reach the world, and be dropped there, before the next start.
    await sleep(30);
  }

  /** Kills fall before moves, so a command that has had its effect offers a few. */
  async function settle(): Promise<void> {
    await sleep(jitter());
    if (commandMoves === 0 || !scenario.appendsTo || !existsSync(join(home.files, scenario.appendsTo))) {
      return;
    }
    commandMoves--;
    world.moves.push({ label: "the command goes on", make: () => {} });
  }

  return {
    world,
    folder: home.files,
    api: apiOver((path, init) => fetch(url + path, init)),
    isDown: () => !child,
    start,
    crash,
    settle,
    idle: async ({ conversation }) => {
      const resting = conversation?.state === "idle" && conversation.tasks.every(hasEnded);
      idleSince = resting ? undefined : idleSince ?? Date.now();
      await sleep(5);
      return idleSince !== undefined && Date.now() - idleSince < PATIENCE_MS;
    },
    mischief: [],
    [Symbol.asyncDispose]: async () => {
      await crash();
      closing.abort();
    },
  };
}

const ChatRequest = z.object({
  tools: z.array(z.object({ function: z.object({ name: z.string() }) })),
  messages: z.array(z.object({ role: z.string(), content: z.string().nullish() })),
});

async function answer(world: World, request: Request): Promise<Response> {
  const { method, url } = request;
  const body = await request.text().catch(() => undefined);
  if (body === undefined) return new Response(null, { status: 400 });
  if (!url.endsWith("/v1/chat/completions")) {
    const reply = await world.receive({ method, url, body }, sleep);
    return reply === "refused" ? Response.error() : new Response(reply.text, { status: reply.status });
  }

  const { tools, messages } = ChatRequest.parse(JSON.parse(body));
  const turn = await world.think({
    isTask: !tools.some((tool) => tool.function.name === "start_task"),
    text: messages.map(({ role, content }) => role === "user" || role === "tool" ? content : "").join("\n"),
    results: messages.filter(({ role }) => role === "tool").length,
  });
  return new Response(`data: ${JSON.stringify(chunkOf(turn))}\n\ndata: [DONE]\n\n`, {
    headers: { "Content-Type": "text/event-stream" },
  });
}

function chunkOf({ text, calls, usage }: Turn): object {
  const tool_calls = calls?.map(({ name, args }, index) => ({
    index,
    id: crypto.randomUUID(),
    function: { name, arguments: JSON.stringify(args) },
  }));
  return {
    choices: [{
      index: 0,
      delta: { content: text, tool_calls },
      finish_reason: calls ? "tool_calls" : "stop",
    }],
    usage: { prompt_tokens: usage?.input, completion_tokens: usage?.output },
  };
}
