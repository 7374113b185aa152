import { readdirSync, readFileSync, statSync } from "node:fs";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { expect, test } from "vitest";
import { shapes } from "../../http/api/shapes.ts";
import { texts } from "../support/client.ts";
import { serveModel } from "../support/process.ts";
import { delegating, gate } from "../support/scripts.ts";
import { startVak } from "../support/vak.ts";

test.each([
  ["POST", "/api/conversations/ID/messages", '{"text": ', 400, /not valid JSON/],
  ["POST", "/api/conversations/ID/messages", { text: " \n" }, 400, /empty/],
  ["POST", "/api/conversations/ID/messages", { text: 5 }, 400, /text: .*expected string/],
  ["POST", "/api/conversations/ID/messages", [], 400, /expected object/],
  ["POST", "/api/conversations/ID/messages", { text: "x".repeat(200_001) }, 413, /too long.*200,000.*file/],
  ["POST", "/api/conversations/ID/messages", { text: "x".repeat(3_000_000) }, 413, /limit is 2 MB/],
  [
    "POST",
    "/api/conversations/ID/messages",
    { text: "Hi", attachments: ["a_1"] },
    404,
    /no attachment with the id "a_1"/,
  ],
  ["POST", "/api/conversations/c_1/messages", { text: "Hi" }, 404, /no conversation with the id "c_1"/],
  ["GET", "/api/conversations/c_1/events", undefined, 404, /no conversation/],
  ["GET", "/api/tasks/ID", undefined, 404, /no task/],
  ["POST", "/api/tasks/ID/stop", undefined, 404, /no task/],
  ["GET", "/api/results/r_1", undefined, 404, /no result/],
  ["POST", "/api/decisions/d_1", { fingerprint: "f", answer: "a" }, 404, /no decision/],
  ["POST", "/api/attachments", {}, 400, /file: Send one file/],
  ["GET", "/api/tasks?limit=many", undefined, 400, /limit/],
  ["PATCH", "/api/settings", { concurrency: 0 }, 400, /concurrency/],
  ["PATCH", "/api/settings", { timezone: "Mars/Olympus" }, 400, /Europe\/Paris/],
  ["PATCH", "/api/settings", { colour: "red" }, 400, /colour/],
  ["GET", "/api/nothing", undefined, 404, /openapi.json/],
])("bad input %# to %s %s names its cause and stores nothing", async (method, path, body, status, cause) => {
  const vak = await startVak({ script: () => ({ text: "Hello." }) });
  const { id } = await vak.post("/api/conversations", {});

  const response = await vak.request(method, path.replace("ID", id), body);

  expect([response.status, response.headers.get("Content-Type")]).toEqual([
    status,
    "application/problem+json",
  ]);
  expect((await response.json()).detail).toMatch(cause);
  expect(await vak.events(id)).toHaveLength(1);
});

test("text comes back exactly as it was sent", async () => {
  const vak = await startVak({ script: () => ({ text: "Hello." }) });
  const text = "  Zoë 🧭 'quoted' \u0000 \r\n עברית \ud800 ";

  expect(texts(await vak.settled(await vak.ask(text)))).toEqual([text, "Hello."]);
});

test("the OpenAPI document covers every API route, resolves, and matches real answers", async () => {
  const vak = await startVak({ script: delegating(() => ({ text: "Done." })) });
  const document = await vak.get("/api/openapi.json");

  const described = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace("{id}", ":id")}`)
  );
  const served = vak.app.routes.filter(({ path }) => /^\/(api\/|healthz)/.test(path)).map((
    { method, path },
  ) => `${method} ${path}`);
  expect(described.sort()).toEqual(served.sort());
  for (const [, name] of JSON.stringify(document).matchAll(/"\$ref":"([^"]+)"/g)) {
    expect(document.components.schemas).toHaveProperty(name.replace("#/components/schemas/", ""));
  }
  const conversation = await vak.settled(await vak.ask("Go"));
  expect(shapes.Conversation.parse(conversation)).toEqual(conversation);
});

test("lists go page by page without gaps or repeats", async () => {
  const vak = await startVak();
  const ids = await Promise.all(
    Array.from({ length: 7 }, async () => (await vak.post("/api/conversations")).id),
  );

  const seen = [];
  for (
    let page;
    (page = (await vak.get(`/api/conversations?limit=3${seen.length ? `&after=${seen.at(-1)}` : ""}`)).items)
      .length;
  ) {
    seen.push(...page.map(({ id }) => id));
  }

  expect(seen.toSorted()).toEqual(ids.toSorted());
});

test("the event stream carries drafts and updates, and resumes with exactly what was missed", async () => {
  const rest = gate();
  async function* text() {
    yield "First half";
    await rest.pass();
    yield ", second half.";
  }
  const vak = await startVak({ script: () => ({ text: text() }) });
  const id = await vak.ask("Go");
  await rest.reached;
  async function read(count: number, headers = {}) {
    const { body } = await vak.request("GET", `/api/conversations/${id}/events`, undefined, headers);
    const events = [];
    for await (
      const event of body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream())
    ) {
      if (events.push({ ...event, data: JSON.parse(event.data) }) === count) break;
    }
    return events;
  }

  const [update, draft] = await read(2);
  rest.open();
  await vak.settled(id);
  const [resumed] = await read(1, { "Last-Event-ID": update.id });

  expect(update.data).toMatchObject({
    id,
    delta: { messages: [{ text: "Go" }] },
    snapshot: { state: "replying" },
  });
  expect(draft).toMatchObject({ event: "draft", data: { from: 0, text: "First half" } });
  expect(resumed.data).toMatchObject({
    delta: { messages: [{ text: "First half, second half." }] },
    snapshot: { state: "idle" },
  });
});

test("a key is tested before it is kept, kept for the owner alone, and shown nowhere", async () => {
  const key = "sk-very-secret-0123456789";
  const model = await serveModel(() => ({ text: "Hello." }), { key });
  const vak = await startVak();
  const id = await vak.ask("Are you there?");
  const connect = (key) => vak.post("/api/models", { provider: "compatible", url: model.url, key });

  const refused = await connect("sk-wrong-0123456789").catch(String);
  expect(refused).toMatch(/400 .*key/);
  expect(refused).not.toContain("sk-wrong");
  expect((await vak.get("/api/settings")).models).toEqual([]);
  await connect(key);
  expect(texts(await vak.settled(id))).toEqual(["Are you there?", "Hello."]);

  for (const path of ["/settings", "/api/settings", `/api/actors/${id}`, `/conversations/${id}`]) {
    expect(await (await vak.request("GET", path)).text()).not.toContain(key);
  }
  expect(JSON.stringify(model.requests.map(({ body }) => body))).not.toContain(key);
  await vak.close();
  const holders = readdirSync(vak.home, { recursive: true }).map((name) => `${vak.home}/${name}`)
    .filter((path) => statSync(path).isFile() && readFileSync(path).includes(key));
  expect(holders.map((path) => [path.split("/").at(-2), statSync(path).mode & 0o777])).toEqual([[
    "secrets",
    0o600,
  ]]);
  expect(statSync(`${vak.home}/data`).mode & 0o777).toBe(0o700);
});

test("settings are patched in part and last across a restart, and the environment wins", async () => {
  const vak = await startVak();
  await vak.request("PATCH", "/api/settings", { concurrency: 9, timezone: "Europe/Paris" });
  await vak.request("PATCH", "/api/settings", { allowHosts: ["nas.local:80"] });
  await vak.close();

  const again = await startVak({ home: vak.home, settings: { allowHosts: ["other:1"] } });

  expect(await again.get("/api/settings")).toMatchObject({
    concurrency: 9,
    timezone: "Europe/Paris",
    allowHosts: ["other:1"],
  });
});
