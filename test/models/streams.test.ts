import { Effect, Fiber, Layer } from "effect";
import { describe, expect, onTestFinished, test } from "vitest";
import { piModels, SilenceLimit } from "../../connectors/models/pi-models.ts";
import { callsOf, Reply, textOf } from "../../machines/model.ts";
import type { Quirks } from "../support/model-server.ts";
import { answer, calling, failure, FORMATS, local, saysThenHangs, serve, WEATHER } from "./calling.ts";

const PORTO = { name: "weather", args: { city: "Porto", nested: { brace: "}" } } };
const impatient = piModels.pipe(Layer.provide(Layer.succeed(SilenceLimit, 1000)));

describe.for(FORMATS)("over $format", ({ at }) => {
  test("text streams without the thinking, and calls and usage arrive", async () => {
    const text = "I will look at the forecast for Lisbon ☀️ first.";
    const usage = { input: 900, output: 40 };
    const server = serve({ thinking: "Hm.", text, calls: [WEATHER], usage, quirks: { cachedTokens: 800 } });
    const pieces: string[] = [];
    const got = await answer(at(server.url), { onText: (piece) => pieces.push(piece) });

    expect(pieces.length).toBeGreaterThan(1);
    expect(pieces.join("")).toBe(text);
    expect(got.reply.blocks).toMatchObject([{ type: "thinking", text: "Hm." }, { text }, WEATHER]);
    expect(got.usage).toMatchObject(usage);
    expect(Reply.parse(got.reply)).toEqual(got.reply);
    expect(server.requests).toMatchObject([{ system: "You are Vak.", tools: ["weather"] }]);
  });

  test.for<Quirks>([{ cutArguments: "halfway" }, { finish: "none" }, { finish: "overloaded" }])(
    "a stream that breaks off (%o) is busy and yields no call",
    async (quirks) => {
      const server = serve({ calls: [WEATHER, PORTO], quirks });
      expect(await failure(at(server.url))).toMatchObject({ kind: "busy" });
      expect(server.requests).toHaveLength(1);
    },
  );

  test.for(["halfway", "at-start"] as const)(
    "a reply that runs out of room %s in its arguments is cut, and that call is malformed",
    async (cutArguments) => {
      const server = serve({ calls: [WEATHER, PORTO], quirks: { cutArguments, finish: "length" } });
      const { reply } = await answer(at(server.url));

      expect(reply.cut).toBe(true);
      expect(callsOf(reply).map(({ args, malformed }) => ({ args, malformed }))).toEqual([
        { args: WEATHER.args },
        { args: {}, malformed: expect.stringContaining("length limit") },
      ]);
    },
  );

  test("a call that was finished just before the limit is sound", async () => {
    const { reply } = await answer(at(serve({ calls: [WEATHER], quirks: { finish: "length" } }).url));
    expect(callsOf(reply)).toEqual([{ type: "call", id: expect.any(String), ...WEATHER }]);
  });

  test.for([null, { input: 0, output: 0 }])("usage of %o is no usage", async (usage) => {
    expect((await answer(at(serve({ text: "Hi", usage }).url))).usage).toBeUndefined();
  });

  test.for([{}, { text: " \n" }, { thinking: "Hm." }, { text: "<think>Hm.</think>" }])(
    "an empty reply (%o) has no blocks",
    async (turn) => {
      expect((await answer(at(serve(turn).url))).reply.blocks).toEqual([]);
    },
  );

  test("reasoning tags reach neither the person nor the reply", async () => {
    const server = serve({ text: "<think>A long private thought.</think>\n\nWrite `<think>` if a <" });
    let shown = "";
    const { reply } = await answer(at(server.url), { onText: (piece) => shown += piece });
    expect([shown, textOf(reply)]).toEqual(Array(2).fill("Write `<think>` if a <"));
  });

  test("interruption closes a request that is streaming", async () => {
    const server = serve({ text: saysThenHangs("Let me") });
    let shown = "";
    const fiber = Effect.runFork(calling(at(server.url), { onText: (piece) => shown += piece }));
    await expect.poll(() => shown).toBe("Let me");
    expect(server.requests[0]?.signal.aborted).toBe(false);

    await Effect.runPromise(Fiber.interrupt(fiber));
    await expect.poll(() => server.requests[0]?.signal.aborted).toBe(true);
  });

  test("interruption closes a request that has no answer yet", async () => {
    const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    onTestFinished(() => listener.close());
    const fiber = Effect.runFork(calling(at(`http://127.0.0.1:${listener.addr.port}/v1`)));
    const connection = await listener.accept();
    await connection.read(new Uint8Array(1));

    await Effect.runPromise(Fiber.interrupt(fiber));
    await expect(Array.fromAsync(connection.readable)).resolves.toBeDefined();
  });

  test("a stream that falls silent is given up and closed", async () => {
    const server = serve({ text: saysThenHangs("Let me") });
    const failed = await failure(at(server.url), {}, impatient);

    expect(failed).toEqual({
      kind: "busy",
      billed: true,
      message: expect.stringContaining("stopped answering"),
    });
    await expect.poll(() => server.requests[0]?.signal.aborted).toBe(true);
  });
});

test("a slow stream is not given up while it keeps talking", async () => {
  async function* slowly(): AsyncGenerator<string> {
    for (const letter of "patience") {
      await new Promise((resume) => setTimeout(resume, 200));
      yield letter;
    }
  }
  expect(textOf((await answer(local(serve({ text: slowly() }).url), {}, impatient)).reply)).toBe("patience");
});

test("however a server bends indexes, ids, names and arguments, the calls are the same", async () => {
  const calls = [WEATHER, PORTO, PORTO, { name: "clock", args: {} }, WEATHER];
  const shapes: Quirks[] = [{}, { objectArguments: true }, { repeatNames: true }];

  for (const index of [undefined, "same", "missing"] as const) {
    for (const ids of [undefined, "same", "missing"] as const) {
      for (const shape of shapes) {
        const quirks = { index, ids, ...shape };
        const got = callsOf((await answer(local(serve({ calls, quirks }).url))).reply);

        const sound = calls.map((call) => ({ type: "call", id: expect.stringMatching(/./), ...call }));
        expect(got, JSON.stringify(quirks)).toEqual(sound);
        expect(new Set(got.map((call) => call.id)).size).toBe(calls.length);
      }
    }
  }
});
