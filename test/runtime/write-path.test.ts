import { Effect } from "effect";
import { expect, test } from "vitest";
import { Preferences } from "../../actors/preferences.ts";
import { Writer } from "../../actors/writer.ts";
import { texts } from "../support/client.ts";
import { call, delegating, gate, isTask, never, results } from "../support/scripts.ts";
import { startVak, testTool } from "../support/vak.ts";

const withWriter = (vak, use) =>
  vak.run(Effect.gen(function* () {
    return yield* use(yield* Writer, (yield* Preferences).owner);
  }));

test("commits are synced to a write-ahead log", async () => {
  const vak = await startVak();

  expect([...await vak.sql("PRAGMA journal_mode"), ...await vak.sql("PRAGMA synchronous")]).toEqual([{
    journal_mode: "wal",
  }, { synchronous: 2 }]);
});

test("a tool round costs two commits, and steps that arrive together share one", async () => {
  const vak = await startVak({
    script: (request) => results(request).length < 10 ? call("step") : { text: "Done." },
    tools: [testTool("step", () => "ok")],
  });
  const ids = await Promise.all(
    Array.from({ length: 30 }, async () => (await vak.post("/api/conversations", {})).id),
  );
  let commits = 0;
  await withWriter(
    vak,
    (writer) =>
      Effect.sync(() => writer.listen({ committed: ({ entries }) => commits += Math.sign(entries.length) })),
  );

  await vak.say(ids[0], "Go");
  await vak.settled(ids[0]);
  expect(commits).toBe(2 + 2 * 10);

  await Promise.all(ids.slice(1).map((id) => vak.say(id, "Go")));
  await Promise.all(ids.map(vak.settled));
  expect(commits).toBeLessThan(29 * 22 / 4);
});

test("a step that throws fails alone", async () => {
  const vak = await startVak({ script: () => ({ text: "Fine." }) });
  const [broken, sound] = [
    await vak.post("/api/conversations", {}),
    await vak.post("/api/conversations", {}),
  ];
  const event = {
    type: "message.received",
    text: "Hello",
    attachments: [],
    ongoing: [],
    zone: "UTC",
    ladder: [{ provider: "p", model: "m" }],
  };

  const exits = await withWriter(vak, (writer, access) =>
    Effect.all([
      Effect.exit(
        writer.request({ id: broken.id, access, kind: "conversation", event: { ...event, text: null } }),
      ),
      Effect.exit(writer.request({ id: sound.id, access, kind: "conversation", event })),
    ], { concurrency: "unbounded" }));

  expect(exits.map(({ _tag }) => _tag)).toEqual(["Failure", "Success"]);
  expect([texts(await vak.settled(broken.id)), texts(await vak.settled(sound.id))]).toEqual([[], [
    "Hello",
    "Fine.",
  ]]);
});

test("a step fails when its actor moved on elsewhere, and the next one starts from what is stored", async () => {
  const vak = await startVak({ script: () => ({ text: "Fine." }) });
  const { id } = await vak.post("/api/conversations", {});
  await vak.sql(
    `INSERT INTO events SELECT actor_id, 2, person_id, workspace_id, at, 'notice.raised', NULL, NULL, '{"text":"Elsewhere","section":"work"}' FROM events`,
  );
  await vak.sql("UPDATE actors SET seq = 2");

  await expect(vak.say(id, "First")).rejects.toThrow(/not saved/);
  await vak.say(id, "Second");

  expect(texts(await vak.settled(id))).toEqual(["Elsewhere", "Second", "Fine."]);
});

test("an answer that comes after Stop is recorded as ignored, and only its usage counts", async () => {
  const vak = await startVak({ script: delegating(never) });
  const id = await vak.ask("Go");
  const { tasks: [task] } = await vak.until(id, { state: "idle", tasks: [{ state: "working" }] });
  const [{ commands }] = await vak.sql(`SELECT commands FROM actors WHERE id = '${task.id}'`);
  await vak.post(`/api/tasks/${task.id}/stop`);
  const { tasks: [{ spend }] } = await vak.until(id, { tasks: [{ spend: { estimated: true } }] });

  const reply = { blocks: [{ type: "text", text: "Too late" }], by: { api: "a", provider: "p", model: "m" } };
  const late = { type: "model.replied", reply, usage: { input: 5, output: 2, usd: 0 }, seen: 2, calls: [] };
  await withWriter(
    vak,
    (writer, access) => writer.answer({ id: task.id, access }, JSON.parse(commands)[0].id, late),
  );

  expect(await vak.read(id)).toMatchObject({
    results: [],
    tasks: [{ state: "stopped", spend: { tokens: spend.tokens + 7 } }],
  });
  expect((await vak.events(task.id)).at(-1)).toMatchObject({
    type: "attempt.ignored",
    answer: { type: "model.replied" },
  });
});

test("a defect in a tool parks its task with one notice and a Retry, and other work goes on", async () => {
  let broken = true;
  const vak = await startVak({
    script: delegating((request) =>
      results(request).some(({ failed }) => !failed) ? { text: "Done." } : call("buggy")
    ),
    tools: [testTool("buggy", () => broken ? Promise.reject(new TypeError("a bug")) : "ok")],
  });
  const id = await vak.ask("Go");
  const { tasks: [task], messages } = await vak.settled(id);
  expect(task).toMatchObject({ state: "failed", problem: { kind: "parked" } });
  expect(messages.filter(({ kind }) => kind === "notice")).toHaveLength(1);

  broken = false;
  await vak.post(`/api/tasks/${task.id}/retry`);
  expect(texts(await vak.settled(id)).at(-1)).toBe("Done.");
});

test("on a full disk nothing is acknowledged or run, and work goes on when there is room", async () => {
  const thinking = gate();
  let effects = 0;
  const vak = await startVak({
    script: delegating(async (request) =>
      results(request).length > 0
        ? { text: "Done." }
        : (await thinking.pass(), { text: "x".repeat(30_000), ...call("effect") })
    ),
    tools: [testTool("effect", () => `${++effects}`, false)],
  });
  const id = await vak.ask("Go");
  await vak.until(id, { state: "idle", tasks: [{ state: "working" }] });

  await vak.sql("PRAGMA max_page_count = 1");
  thinking.open();
  await expect(vak.say(id, "y".repeat(50_000))).rejects.toThrow(/507 The disk is full/);
  await new Promise((resolve) => setTimeout(resolve, 200));
  expect(effects).toBe(0);
  expect(texts(await vak.read(id))).toEqual(["Go", "I have started on it."]);

  await vak.sql("PRAGMA max_page_count = 1000000");
  expect(texts(await vak.settled(id)).at(-1)).toBe("Done.");
  expect([effects, vak.requests.filter(isTask).length]).toEqual([1, 2]);
});

test("clean shutdowns count no attempts", async () => {
  let vak = await startVak({ script: delegating(never) });
  const id = await vak.ask("Go");
  await vak.until(id, { state: "idle" });
  for (let restart = 0; restart < 6; restart++) {
    await expect.poll(() => vak.requests.some(isTask)).toBe(true);
    await vak.close();
    vak = await startVak({ script: restart < 5 ? never : () => ({ text: "Done." }), home: vak.home });
  }

  expect(await vak.settled(id)).toMatchObject({ tasks: [{ state: "complete" }] });
});

test("nothing of one person or workspace can be read or changed by another", async () => {
  const vak = await startVak({ script: delegating(() => ({ text: "Private." })) });
  const attachment = await vak.upload("a.txt", "private");
  const id = await vak.ask("Go");
  const { tasks: [task], results: [result] } = await vak.settled(id);
  const other = await withWriter(
    vak,
    (writer, access) =>
      Effect.flip(
        writer.request({
          id,
          access: { ...access, person: "p_other" },
          kind: "conversation",
          event: { type: "stop.requested" },
        }),
      ),
  );
  expect(other.reason).toBe("unknown");

  for (const table of ["actors", "events", "attachments"]) {
    await vak.sql(`UPDATE ${table} SET workspace_id = 'w_other'`);
  }
  const paths = [
    `conversations/${id}`,
    `tasks/${task.id}`,
    `results/${result.id}`,
    `actors/${id}`,
    `attachments/${attachment}`,
  ];
  for (const path of paths) expect((await vak.request("GET", `/api/${path}`)).status).toBe(404);
  for (const list of ["conversations", "tasks"]) expect(await vak.get(`/api/${list}`)).toEqual({ items: [] });
});
