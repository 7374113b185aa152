import { Effect } from "effect";
import { afterEach, describe, expect, test, vi } from "vitest";
import {
  listModels,
  listProviders,
  type ProbedServer,
  probeServer,
} from "../../connectors/models/catalogue.ts";
import type { ModelFailure } from "../../machines/model.ts";
import { KEY, serve, serveRaw, stoppedServer } from "./calling.ts";

afterEach(() => vi.unstubAllEnvs());

function probed(url: string, key?: string): Promise<ProbedServer | ModelFailure> {
  return Effect.runPromise(probeServer(url, key).pipe(Effect.catch(Effect.succeed)));
}

function serveRoutes(routes: Record<string, object>): string {
  return serveRaw((request) => {
    const body = routes[new URL(request.url).pathname];
    return body ? Response.json(body) : new Response("Not found", { status: 404 });
  });
}

test("the providers on offer need only a key, and the best known come first", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "");
  vi.stubEnv("GEMINI_API_KEY", KEY);
  const providers = await listProviders();

  expect(providers.slice(0, 4)).toMatchObject([
    { id: "anthropic", name: "Anthropic", keyVariable: "ANTHROPIC_API_KEY", keyInEnvironment: false },
    { id: "openai" },
    { id: "google", keyVariable: "GEMINI_API_KEY", keyInEnvironment: true },
    { id: "openrouter" },
  ]);
  expect(providers.filter(({ id }) => /bedrock|azure|vertex|cloudflare|copilot|codex/.test(id))).toEqual([]);
});

test("each provider's list starts with an everyday model", async () => {
  expect((await listModels("anthropic"))[0]?.id).toMatch(/^claude-sonnet/);
  expect((await listModels("google"))[0]?.id).toMatch(/flash$/);
  for (const { id } of await listProviders()) expect(await listModels(id), id).not.toEqual([]);
  expect(await listModels("nobody")).toEqual([]);
});

describe("probing a server", () => {
  test("finds its base address however it was typed", async () => {
    const { url } = serve({}, { window: 8192, key: KEY });
    const { host, origin } = new URL(url);
    for (const typed of [url, ` ${url}/ `, origin, host, `${url}/chat/completions`]) {
      expect(await probed(typed, KEY), typed).toEqual({ url, models: ["scripted"], window: 8192 });
    }
  });

  test("adds /v1 to a path only when the server needs it", async () => {
    const list = { data: [{ id: "qwen" }] };
    const origin = serveRoutes({ "/llm/v1/models": list, "/v1beta/openai/models": list });
    expect(await probed(`${origin}/llm`)).toEqual({ url: `${origin}/llm/v1`, models: ["qwen"] });
    expect(await probed(`${origin}/v1beta/openai`)).toMatchObject({ url: `${origin}/v1beta/openai` });
  });

  test("reads the window that llama.cpp serves, not the one the model was trained for", async () => {
    const origin = serveRoutes({
      "/v1/models": { data: [{ id: "qwen", meta: { n_ctx_train: 131_072 } }] },
      "/props": { default_generation_settings: { n_ctx: 4096 } },
    });
    expect(await probed(origin)).toMatchObject({ window: 4096 });
  });

  test("reads the window that LM Studio loaded, and leaves embedding models out", async () => {
    const loaded = (type: string, context_length: number): object => ({
      type,
      loaded_instances: [{ config: { context_length } }],
    });
    const origin = serveRoutes({
      "/v1/models": { data: [{ id: "qwen" }, { id: "text-embedding-nomic" }] },
      "/api/v1/models": { models: [loaded("llm", 16_384), loaded("embedding", 512)] },
    });
    expect(await probed(origin)).toMatchObject({ models: ["qwen"], window: 16_384 });
  });

  test("accepts a server that lists no models", async () => {
    const origin = serveRoutes({});
    expect(await probed(origin)).toEqual({ url: `${origin}/v1`, models: [] });
  });

  test("names a missing key, a stopped server, a web page and a bad address", async () => {
    const saying = (words: string): object => ({ message: expect.stringContaining(words) });
    expect(await probed(serve({}, { key: KEY }).url)).toMatchObject(saying("needs an API key"));
    expect(await probed(await stoppedServer())).toMatchObject(saying("Check that it is running"));
    expect(await probed(serveRaw(() => new Response("<html>")))).toMatchObject(saying("model API"));
    expect(await probed("not an address")).toMatchObject(saying("should look like"));
  });
});
