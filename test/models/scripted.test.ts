import { Effect, Fiber } from "effect";
import { describe, expect, test } from "vitest";
import { scriptedModels } from "../../connectors/models/scripted.ts";
import { callsOf, type ModelMessage, type Reply, textOf } from "../../machines/model.ts";
import { answer, calling, failure, local, QUESTION, saysThenHangs, serve, WEATHER } from "./calling.ts";

const ref = { provider: "scripted", model: "scripted" };
const by = { api: "scripted", ...ref };
const asks: Reply = { by, blocks: [{ type: "call", id: "a", ...WEATHER }] };
const call: ModelMessage = { role: "assistant", reply: asks };
const result: ModelMessage = { role: "tool", call: "a", name: "weather", text: "Sunny", failed: false };
const hello: ModelMessage = { role: "assistant", reply: { by, blocks: [{ type: "text", text: "Hello" }] } };

describe("the scripted model", () => {
  test("streams its text in pieces and counts its tokens", async () => {
    const text = "Pack a light coat and an umbrella.";
    const pieces: string[] = [];
    const models = scriptedModels(() => ({ text, calls: [WEATHER] }));
    const { reply, usage } = await answer(ref, { onText: (piece) => pieces.push(piece) }, models);

    expect(pieces.length).toBeGreaterThan(1);
    expect([pieces.join(""), textOf(reply)]).toEqual([text, text]);
    expect(callsOf(reply)).toMatchObject([WEATHER]);
    expect(usage?.input).toBeGreaterThan(10);
  });

  test.for<[string, ModelMessage[]]>([
    ["a call without a result", [QUESTION, call, QUESTION]],
    ["a call with two results", [QUESTION, call, result, result]],
    ["a result that comes late", [QUESTION, call, QUESTION, result]],
    ["a result without a call", [QUESTION, result]],
    ["an empty message", [{ role: "user", text: " " }]],
    ["an empty reply", [QUESTION, { role: "assistant", reply: { by, blocks: [] } }, QUESTION]],
    ["the assistant's word last", [QUESTION, hello]],
  ])("rejects %s", async ([, messages]) => {
    expect(await failure(ref, { messages }, scriptedModels(() => ({})))).toMatchObject({ kind: "invalid" });
  });

  test("rejects a request longer than its window", async () => {
    const models = scriptedModels(() => ({}), { window: 10 });
    expect(await failure(ref, {}, models)).toMatchObject({ kind: "overflow" });
  });

  test("tells the script when it is interrupted", async () => {
    const signals: AbortSignal[] = [];
    const models = scriptedModels(({ signal }) => {
      signals.push(signal);
      return { text: saysThenHangs("Let me") };
    });
    const fiber = Effect.runFork(calling(ref, {}, models));
    await expect.poll(() => signals).toHaveLength(1);
    await Effect.runPromise(Fiber.interrupt(fiber));
    expect(signals[0]?.aborted).toBe(true);
  });

  test("is as strict behind a socket", async () => {
    const { message } = await failure(local(serve({}).url), { messages: [QUESTION, call, result, result] });
    expect(message).toContain("follows no open tool call");
  });

  test("behind a socket, closes even while its script hangs", async () => {
    const server = serve(() => new Promise(() => {}));
    const failed = failure(local(server.url));
    await expect.poll(() => server.requests).toHaveLength(1);
    await server.close();
    expect(await failed).toMatchObject({ kind: "busy" });
  });
});
