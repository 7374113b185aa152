import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { texts } from "../support/client.ts";
import {
  allText,
  call,
  delegating,
  doing,
  gate,
  isTask,
  lastText,
  never,
  results,
} from "../support/scripts.ts";
import { startVak, testTool } from "../support/vak.ts";

test("a task keeps the person's words and files, and its result returns to the conversation", async () => {
  const vak = await startVak({
    script: delegating(
      (request) =>
        [
          call("read_file", { path: "notes.txt" }),
          call("write_file", { path: "out/summary.md", content: "Short." }),
        ][
          results(request).length
        ] ?? { text: "The notes say **buy milk**." },
      { instruction: "A poor paraphrase.", criteria: ["Be brief"] },
    ),
  });
  vak.putFile("notes.txt", "buy milk");
  const id = await vak.ask("Sum up my notes, in British English", {
    attachments: [await vak.upload("list.txt", "eggs")],
  });
  const conversation = await vak.settled(id);

  expect(lastText(vak.requests.find(isTask))).toMatch(
    /Sum up my notes, in British English[^]*eggs[^]*paraphrase[^]*Be brief/,
  );
  expect(texts(conversation)).toContain("The notes say **buy milk**.");
  expect(conversation.tasks).toMatchObject([{
    title: "The job",
    state: "complete",
    revision: 1,
    children: [],
  }]);
  expect(conversation.tasks[0].spend.tokens).toBeGreaterThan(1000);
  expect(readFileSync(`${vak.home}/files/out/summary.md`, "utf8")).toBe("Short.");

  const [result] = conversation.results;
  expect(result).toMatchObject({ taskId: conversation.tasks[0].id, kind: "document", revision: 1 });
  expect((await vak.get(`/api/results/${result.id}`)).sources).toMatchObject([
    { kind: "file", address: "notes.txt" },
    { kind: "written", address: "out/summary.md" },
  ]);
  expect(await (await vak.request("GET", `/api/results/${result.id}/download?format=md`)).text()).toContain(
    "buy milk",
  );
});

test("a second task gets only the words that led to it", async () => {
  const vak = await startVak({ script: delegating(() => ({ text: "Done." })) });
  const id = await vak.ask("First wish");
  await vak.settled(id);
  await vak.say(id, "Second wish");
  await vak.settled(id);

  expect(vak.requests.filter(isTask).map((request) => allText(request).match(/\w+ wish/g))).toEqual([[
    "First wish",
  ], ["Second wish"]]);
});

test("tasks beyond the limit queue in order, and never keep a conversation waiting", async () => {
  const gates = [gate(), gate(), gate(), gate()];
  const vak = await startVak({
    script: delegating(async (
      request,
    ) => (await gates[/job (\d)/.exec(allText(request))[1]].pass(), { text: "Done." })),
  });
  await vak.request("PATCH", "/api/settings", { concurrency: 1 });
  const id = await vak.ask("job 0");
  for (const n of [1, 2, 3]) {
    await vak.until(id, { state: "idle" });
    await vak.say(id, `job ${n}`);
  }
  const states = (...states) => vak.until(id, { state: "idle", tasks: states.map((state) => ({ state })) });

  await states("working", "queued", "queued", "queued");
  gates[0].open();
  await states("complete", "working", "queued", "queued");
  await vak.request("PATCH", "/api/settings", { concurrency: 2 });
  expect((await states("complete", "working", "working", "queued")).results).toHaveLength(1);
});

test("a pause shows as requested until the step in flight ends, survives a restart, and resumes", async () => {
  const step = gate();
  const options = {
    script: delegating((request) => results(request).length === 0 ? call("slow") : { text: "Done." }),
    tools: [testTool("slow", async () => (await step.pass(), "ok"))],
  };
  const vak = await startVak(options);
  const id = await vak.ask("Go");
  await step.reached;
  const [task] = (await vak.read(id)).tasks;

  expect(await vak.post(`/api/tasks/${task.id}/pause`)).toMatchObject({
    state: "working",
    pauseRequested: true,
    activity: "Running slow 0",
  });
  step.open();
  await vak.until(id, { state: "idle", tasks: [{ state: "paused", pauseRequested: false }] });
  await vak.close();

  const again = await startVak({ ...options, home: vak.home });
  expect(await again.post(`/api/tasks/${task.id}/pause`)).toMatchObject({ state: "paused" });
  expect(again.requests).toHaveLength(0);
  await again.post(`/api/tasks/${task.id}/resume`);
  expect(await again.settled(id)).toMatchObject({ tasks: [{ state: "complete" }] });
  expect(again.requests).toHaveLength(1);
});

test("Stop interrupts a task at once, frees its slot and is final", async () => {
  const vak = await startVak({ script: delegating(never), settings: { concurrency: 1 } });
  const { tasks: [task] } = await vak.until(await vak.ask("One"), { tasks: [{ state: "working" }] });
  const second = await vak.ask("Two");
  await vak.until(second, { tasks: [{ state: "queued" }] });

  expect(await vak.post(`/api/tasks/${task.id}/stop`)).toMatchObject({ state: "stopped" });

  await expect.poll(() => vak.requests.find(isTask).signal.aborted).toBe(true);
  await vak.until(second, { tasks: [{ state: "working" }] });
  expect((await vak.request("POST", `/api/tasks/${task.id}/stop`)).status).toBe(200);
  await expect(vak.post(`/api/tasks/${task.id}/resume`)).rejects.toThrow(
    /409 This task has ended \(stopped\)/,
  );
});

test("one batch holds a write and a question; after a restart and an answer there is one write", async () => {
  let writes = 0;
  const batch = {
    calls: [{ name: "ask_person", args: { question: "Which day?", options: ["Sat", "Sun"] } }, {
      name: "change",
      args: {},
    }],
  };
  const options = {
    script: delegating((request) =>
      results(request).length === 0 ? batch : { text: `Booked ${results(request)[0].text}.` }
    ),
    tools: [testTool("change", () => `write ${++writes}`, false)],
  };
  const vak = await startVak(options);
  const id = await vak.ask("Book it");
  await vak.until(id, { state: "idle", tasks: [{ state: "waiting" }] });
  await vak.close();

  const again = await startVak({ ...options, home: vak.home });
  const { items: [decision] } = await again.get("/api/decisions");
  const answer = (fingerprint) =>
    again.request("POST", `/api/decisions/${decision.id}`, { fingerprint, answer: "Sun" });
  expect(decision).toMatchObject({ kind: "question", question: "Which day?", options: ["Sat", "Sun"] });
  expect((await answer("another")).status).toBe(409);
  const twice = await Promise.all([answer(decision.fingerprint), answer(decision.fingerprint)]);

  expect(twice.map(({ status }) => status)).toEqual([200, 409]);
  expect(texts(await again.settled(id)).at(-1)).toBe("Booked Sun.");
  expect(writes).toBe(1);
});

test("a task that waits for a person holds no slot", async () => {
  const vak = await startVak({
    script: delegating((request) =>
      allText(request).includes("Ask me") ? call("ask_person", { question: "Well?" }) : { text: "Done." }
    ),
    settings: { concurrency: 1 },
  });
  await vak.until(await vak.ask("Ask me"), { tasks: [{ state: "waiting" }] });

  expect(await vak.settled(await vak.ask("Just do it"))).toMatchObject({ tasks: [{ state: "complete" }] });
});

test("reads in a batch overlap, and a write keeps its place between them", async () => {
  const log: string[] = [];
  const tool = (name, readOnly) =>
    testTool(name, async (n) => {
      log.push(`+${n}`);
      await new Promise((resolve) => setTimeout(resolve, 30 - 5 * n));
      log.push(`-${n}`);
      return `result ${n}`;
    }, readOnly);
  const calls = ["look", "look", "change", "look"].map((name, n) => ({ name, args: { n } }));
  const vak = await startVak({
    script: (request) => results(request).length === 0 ? { calls } : { text: "Done." },
    tools: [tool("look", true), tool("change", false)],
  });
  await vak.settled(await vak.ask("Go"));

  expect([log.slice(0, 2), log.slice(4)]).toEqual([["+0", "+1"], ["+2", "-2", "+3", "-3"]]);
  expect(results(vak.requests[1]).map(({ text }) => text)).toEqual([
    "result 0",
    "result 1",
    "result 2",
    "result 3",
  ]);
});

test("a task started after a clarifying turn still has the first words and files", async () => {
  const vak = await startVak({
    script: (request) =>
      request.messages.length === 1 && !isTask(request)
        ? { text: "Shall I?" }
        : delegating(() => ({ text: "Done." }))(request),
  });
  const id = await vak.ask("Compare this lease, in French", {
    attachments: [await vak.upload("lease.txt", "Rent: 900")],
  });
  await vak.settled(id);
  await vak.say(id, "Yes, go");
  await vak.settled(id);

  expect(lastText(vak.requests.find(isTask))).toMatch(/in French[^]*Rent: 900[^]*<request>\nYes, go/);
});

test("failures with progress between them do not end a task", async () => {
  const steps = [0, 1, 2, 3, 4, 5, 6].flatMap((n) => [
    { name: "read_file", args: { path: `missing-${n}.txt` } },
    { name: "write_file", args: { path: `part-${n}.txt`, content: "x" } },
  ]);
  const vak = await startVak({ script: doing(steps) });

  expect((await vak.settled(await vak.ask("Go"))).tasks[0].state).toBe("complete");
});
