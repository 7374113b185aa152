import { describe, expect, onTestFinished, test, vi } from "vitest";
import { claude, failure, FORMATS, KEY, local, serve, serveRaw, stoppedServer } from "./calling.ts";

describe.for(FORMATS)("over $format", ({ at }) => {
  test.for<[number, string, string, string]>([
    [429, "Rate limit reached: too many tokens. Upgrade at /settings/billing", "busy", "too many requests"],
    [529, "Overloaded", "busy", "overloaded"],
    [400, "Your credit balance is too low to access the API.", "refused", "Add credit"],
    [400, "You have reached your specified API usage limits.", "refused", "Add credit"],
    [429, "You exceeded your current quota, please check your plan.", "refused", "Add credit"],
    [402, "Payment required", "refused", "Add credit"],
    [400, "API key not valid. Please pass a valid API key.", "refused", "did not accept the API key"],
    [403, "Not available in your region", "refused", "denied access"],
    [404, 'model "qwen" not found, try pulling it first', "invalid", "has no model called"],
    [400, "the request exceeds the available context size", "overflow", "longer than"],
    [500, "image input is not supported - hint: provide the mmproj", "blind", "cannot read images"],
    [400, "gemma does not support tools", "invalid", "cannot use tools"],
    [400, `Bad header: Bearer ${KEY}`, "invalid", "Bad header: Bearer [key]"],
  ])("%i %s is %s, after one request", async ([status, message, kind, words]) => {
    const server = serve({ error: { status, message } });
    expect(await failure(at(server.url))).toEqual({ kind, message: expect.stringContaining(words) });
    expect(server.requests).toHaveLength(1);
  });

  test("the wait that a provider asks for is passed on", async () => {
    const server = serve({ error: { status: 429, message: "Slow down", retryAfter: 7 } });
    expect(await failure(at(server.url))).toMatchObject({ kind: "busy", retryAfterMs: 7000 });
  });

  test.for([KEY, "sk-pasted\u200b-badly"])(
    "a wrong key is named as the cause and never shown",
    async (key) => {
      const failed = await failure(at(serve({}, { key: "another" }).url), { key });
      expect(failed).toEqual({
        kind: "refused",
        message: expect.stringContaining("did not accept the API key"),
      });
      expect(failed.message).not.toContain("sk-");
    },
  );

  test("a request longer than the window is an overflow", async () => {
    expect(await failure(at(serve({}, { window: 10 }).url))).toMatchObject({ kind: "overflow" });
  });

  test("an answer stopped by a content filter is not worth repeating", async () => {
    const server = serve({ text: "Well", quirks: { finish: "filtered" } });
    expect(await failure(at(server.url))).toEqual({
      kind: "invalid",
      billed: true,
      message: expect.stringContaining("declined"),
    });
  });

  test("a server that is not running may be back soon", async () => {
    const failed = await failure(at(await stoppedServer()));
    expect(failed).toEqual({ kind: "busy", message: expect.stringContaining("Check that it is running") });
  });

  test.for([200, 404])("a web page with status %i is not a model API", async (status) => {
    const url = serveRaw(() =>
      new Response("<html>Hi</html>", { status, headers: { "content-type": "text/html" } })
    );
    expect(await failure(at(url))).toEqual({
      kind: "invalid",
      message: expect.stringMatching(/model API.*v1\.$/),
    });
  });
});

test.for(["openai", "google", "mistral", "openrouter"])(
  "%s is not retried by its library",
  async (provider) => {
    let requests = 0;
    const url = serveRaw(() => {
      requests += 1;
      const headers = { "retry-after": new Date(Date.now() + 60_000).toUTCString() };
      return Response.json({ error: { message: "Unavailable" } }, { status: 503, headers });
    });
    const failed = await failure({ provider, model: "next-year", url });

    expect([failed.kind, requests]).toEqual(["busy", 1]);
    expect(failed.retryAfterMs).toBeGreaterThan(50_000);
  },
);

test.for([["PerMinute", { kind: "busy", retryAfterMs: 23_000 }], ["PerDay", { kind: "refused" }]] as const)(
  "Google's %s quota is %o",
  async ([period, expected]) => {
    const details = [{ violations: [{ quotaId: `GenerateRequests${period}PerProject` }] }, {
      retryDelay: "23s",
    }];
    const error = { message: "You exceeded your current quota.", details };
    const url = serveRaw(() => Response.json({ error }, { status: 429 }));
    expect(await failure({ provider: "google", model: "gemini-3.8-flash", url })).toMatchObject(expected);
  },
);

test("a missing key, provider or address is reported before any request", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  const server = serve({});
  expect((await failure(claude(server.url), { key: undefined })).message).toContain("needs an API key");
  expect((await failure({ provider: "nobody", model: "x", url: server.url })).message).toContain(
    "no provider",
  );
  expect((await failure(local(""))).message).toContain("address should look like");
  expect(server.requests).toEqual([]);
});
