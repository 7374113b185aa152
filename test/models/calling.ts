/** Short ways to call a model in a test. Every server closes when its test ends. */
import { Effect, type Layer } from "effect";
import { onTestFinished } from "vitest";
import { type ModelAnswer, type ModelRequest, Models } from "../../connectors/models/models.ts";
import { piModels } from "../../connectors/models/pi-models.ts";
import {
  callsOf,
  COMPATIBLE,
  type ModelFailure,
  type ModelMessage,
  type ModelRef,
  type Reply,
} from "../../machines/model.ts";
import {
  type ModelServer,
  type ServerScript,
  type ServerTurn,
  startModelServer,
} from "../support/model-server.ts";

export const KEY = "sk-test-0123456789";
export const QUESTION: ModelMessage = { role: "user", text: "What should I pack?" };
export const WEATHER = { name: "weather", args: { city: "Lisbon", days: ["Friday", "Saturday"] } };

export const local = (url: string): ModelRef => ({ provider: COMPATIBLE, model: "qwen", url });
export const claude = (url: string): ModelRef => ({ provider: "anthropic", model: "claude-sonnet-5-6", url });
export const FORMATS = [{ format: "chat completions", at: local }, { format: "Anthropic", at: claude }];

export function serve(
  script: ServerScript | ServerTurn,
  options?: { window?: number; key?: string },
): ModelServer {
  const server = startModelServer(typeof script === "function" ? script : () => script, options);
  onTestFinished(() => server.close());
  return server;
}

/** Any other server. Returns its origin. */
export function serveRaw(handler: (request: Request) => Response | Promise<Response>): string {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, handler);
  onTestFinished(() => server.shutdown());
  return `http://127.0.0.1:${server.addr.port}`;
}

export async function stoppedServer(): Promise<string> {
  const server = startModelServer(() => ({}));
  await server.close();
  return server.url;
}

export function calling(
  ref: ModelRef,
  request: Partial<ModelRequest> = {},
  models: Layer.Layer<Models> = piModels,
): Effect.Effect<ModelAnswer, ModelFailure> {
  const usual: ModelRequest = {
    ref,
    key: KEY,
    session: "trip",
    system: "You are Vak.",
    tools: [{
      name: "weather",
      description: "The forecast.",
      parameters: { type: "object", properties: {} },
    }],
    messages: [QUESTION],
    maxOutput: 4096,
    onText: () => {},
  };
  return Models.use((service) => service.call({ ...usual, ...request })).pipe(Effect.provide(models));
}

export function answer(...call: Parameters<typeof calling>): Promise<ModelAnswer> {
  return Effect.runPromise(calling(...call));
}

export function failure(...call: Parameters<typeof calling>): Promise<ModelFailure> {
  return Effect.runPromise(Effect.flip(calling(...call)));
}

/** The reply as a message, followed by a result for each of its calls. */
export function answered(reply: Reply): ModelMessage[] {
  const results = callsOf(reply).map(({ id, name }): ModelMessage => ({
    role: "tool",
    call: id,
    name,
    text: "Sunny",
    failed: false,
  }));
  return [{ role: "assistant", reply }, ...results];
}

export async function* saysThenHangs(text: string): AsyncGenerator<string> {
  yield text;
  await new Promise(() => {});
}
