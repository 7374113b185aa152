import { Effect } from "effect";
import { afterEach, describe, expect, test, vi } from "vitest";
import { type ModelInfo, Models } from "../../connectors/models/models.ts";
import { piModels } from "../../connectors/models/pi-models.ts";
import { type ModelMessage, type ModelRef, Reply, textOf } from "../../machines/model.ts";
import {
  answer,
  answered,
  claude,
  failure,
  FORMATS,
  local,
  QUESTION,
  serve,
  serveRaw,
  WEATHER,
} from "./calling.ts";

afterEach(() => vi.unstubAllEnvs());

function infoOf(ref: ModelRef): Promise<ModelInfo> {
  return Effect.runPromise(Models.use((models) => models.describe(ref)).pipe(Effect.provide(piModels)));
}

function events(...data: object[]): Response {
  const body = data.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

test.for(FORMATS)("images and the whole output limit are sent over $format", async ({ at }) => {
  const server = serve({ text: "A cat." });
  const messages: ModelMessage[] = [{
    role: "user",
    text: "Who?",
    images: [{ mediaType: "image/png", base64: "AAAA" }],
  }];
  await answer({ ...at(server.url), window: 4096 }, { messages, maxOutput: 1000 });
  expect(server.requests).toMatchObject([{ messages, body: { max_tokens: 1000 } }]);
});

describe("a compatible server", () => {
  test("gets only the fields that all such servers accept", async () => {
    const server = serve({ text: "Hi" });
    await answer(local(server.url));
    expect(Object.keys(server.requests[0]?.body ?? {}).sort())
      .toEqual(["max_tokens", "messages", "model", "stream", "stream_options", "tools"]);
  });

  test("needs no key, and gets nothing that was meant for OpenAI", async () => {
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) {
      vi.stubEnv(`OPENAI_${name}`, "private");
    }
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-team: private");
    const server = serve({ text: "Hi" });
    await answer(local(server.url), { key: undefined });

    const headers = Object.fromEntries(server.requests[0]?.headers ?? []);
    expect(JSON.stringify(headers)).not.toContain("private");
    expect(headers).not.toHaveProperty("authorization");
  });

  test("has a window of 32,768 tokens unless told otherwise", async () => {
    const ref = local("http://127.0.0.1/v1");
    expect(await infoOf(ref)).toEqual({
      window: 32_768,
      maxOutput: 8192,
      minOutput: 256,
      price: { input: 0, output: 0 },
    });
    expect(await infoOf({ ...ref, window: 4096 })).toMatchObject({ window: 4096, maxOutput: 1024 });
  });
});

describe("a hosted provider", () => {
  test("takes its own variable's key before the stored one", async () => {
    vi.stubEnv("ANTHROPIC_API_KEY", "from-the-environment");
    const server = serve({ text: "Hi" }, { key: "from-the-environment" });
    expect(textOf((await answer(claude(server.url))).reply)).toBe("Hi");
  });

  test("is asked to cache the prompt, and cached tokens cost less", async () => {
    const usage = { input: 1_000_000, output: 0 };
    const cold = serve({ text: "Hi", usage });
    const warm = serve({ text: "Hi", usage, quirks: { cachedTokens: 900_000 } });
    const { price } = await infoOf(claude(cold.url));

    expect((await answer(claude(cold.url))).usage?.usd).toBeCloseTo(price.input);
    expect((await answer(claude(warm.url))).usage?.usd).toBeLessThan(price.input / 2);
    expect(JSON.stringify(cold.requests[0]?.body)).toContain("cache_control");
  });

  test("serves a model that the catalogue does not know yet, like its nearest relative", async () => {
    const server = serve({ text: "Hi" });
    const ref = { ...claude(server.url), model: "claude-sonnet-99" };

    expect((await answer(ref)).reply.by.model).toBe("claude-sonnet-99");
    expect(await infoOf(ref)).toEqual({
      ...await infoOf(claude(server.url)),
      price: { input: 0, output: 0 },
    });
  });

  test("Google gets its thought signatures back", async () => {
    const bodies: string[] = [];
    const url = serveRaw(async (request) => {
      bodies.push(await request.text());
      const parts = [{ functionCall: WEATHER, thoughtSignature: "c2lnbmVk" }];
      return events({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] });
    });
    const ref = { provider: "google", model: "gemini-3.8-flash", url };
    await answer(ref, { messages: [QUESTION, ...answered((await answer(ref)).reply)] });
    expect(bodies[1]).toContain('"thoughtSignature":"c2lnbmVk"');
  });

  test("OpenAI gets its encrypted reasoning back, and the session as its cache key", async () => {
    const bodies: string[] = [];
    const output = [
      { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" },
      { type: "function_call", id: "fc_1", call_id: "call_1", name: "weather", arguments: "{}" },
    ];
    const url = serveRaw(async (request) => {
      bodies.push(await request.text());
      const items = output.flatMap((item, output_index) =>
        ["added", "done"].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item }))
      );
      return events(...items, { type: "response.completed", response: { status: "completed", output } });
    });
    const ref = { provider: "openai", model: "gpt-6.2-sol", url };
    await answer(ref, { messages: [QUESTION, ...answered((await answer(ref)).reply)] });

    expect(bodies[1]).toContain('"encrypted_content":"sealed"');
    expect(bodies[1]).toContain('"prompt_cache_key":"trip"');
  });
});

describe("a history", () => {
  test("keeps its signed thinking through storage, and through other models and back", async () => {
    const server = serve({ thinking: "The forecast decides.", calls: [WEATHER] });
    const first = claude(server.url);
    const messages = [QUESTION];

    for (
      const ref of [first, local(server.url), first, { ...first, model: "claude-haiku-4-5" }, first, first]
    ) {
      const { reply } = await answer(ref, { messages });
      messages.push(...answered(Reply.parse(JSON.parse(JSON.stringify(reply)))));
    }
    const signatures = server.requests.map(({ body }) =>
      JSON.stringify(body).split('"signature"').length - 1
    );
    expect(signatures).toEqual([0, 0, 1, 0, 2, 3]);
  });

  test("is rejected when the prompt before its signed thinking has changed", async () => {
    const ref = claude(serve({ thinking: "Hm.", calls: [WEATHER] }).url);
    const messages = [QUESTION, ...answered((await answer(ref)).reply)];
    expect((await failure(ref, { messages, system: "You are someone else." })).message).toContain(
      "signature",
    );
  });

  test("from a server that reuses call ids is accepted by one that forbids it", async () => {
    const server = serve({ calls: [WEATHER], quirks: { ids: "same" } });
    const round = answered((await answer(local(server.url))).reply);
    await expect(answer(claude(server.url), { messages: [QUESTION, ...round, ...round] })).resolves
      .toBeDefined();
  });
});
