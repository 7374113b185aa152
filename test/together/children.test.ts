import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  allText,
  brief,
  call,
  delegating,
  gate,
  isChild,
  isTask,
  never,
  results,
  turns,
  turnsTaken,
  withChildren,
} from "../support/scripts.ts";
import { decide, decisions } from "../support/shop.ts";
import { startVak, testTool } from "../support/vak.ts";

const splitting = (briefs, children) =>
  withChildren(children, delegating(turns(call("delegate", { briefs }), { text: "Together." })));
const says = (text) => () => ({ text });
const writes = (path, content) => turns(call("write_file", { path, content }), { text: "Written." });
const resultOf = (conversation) => conversation.messages.findLast(({ result }) => result).result;
const statesOf = ({ tasks: [task] }) => task.children.map(({ state }) => state);

test("a child sees its brief and its dependencies' reports, and nothing else of the conversation", async () => {
  const vak = await startVak({
    script: splitting([brief("Invite", { after: [1], paths: ["invite.md"] }), brief("Venue")], {
      Venue: says("The park."),
      Invite: writes("invite.md", "Come to the park."),
    }),
  });
  const conversation = await vak.settled(await vak.ask("Plan the party. My PIN is 4711."));

  expect(conversation.tasks).toMatchObject([{
    state: "complete",
    children: [{ title: "Invite" }, { title: "Venue" }],
  }]);
  const [venue, invite] = vak.requests.filter(isChild);
  expect(allText(venue)).toContain("Do Venue.");
  expect(allText(invite)).toContain("The park.");
  expect(allText(venue) + allText(invite)).not.toContain("4711");
  for (const tool of ["delegate", "http_request", "ask_person"]) expect(venue.tools).not.toContain(tool);
  expect(readFileSync(`${vak.home}/files/invite.md`, "utf8")).toBe("Come to the park.");
  expect(resultOf(conversation).sources).toEqual([{ kind: "written", address: "invite.md" }]);
});

test.for([
  [[brief("A", { after: [1] }), brief("B", { after: [0] })], /cycle/],
  [[brief("A", { after: [7] })], /depends on 7/],
  [[brief("A"), brief("B", { context: " " })], /context/],
  [[brief("A", { output: undefined })], /output/],
  [[brief("A", { paths: ["../outside"] })], /outside/],
  [[brief("A", { paths: ["repo/.git"] })], /\.git/],
])("briefs that cannot work are rejected whole, with the reason (%#)", async ([briefs, reason]) => {
  const vak = await startVak({ script: splitting(briefs, {}) });
  const { tasks: [task] } = await vak.settled(await vak.ask("Go"));

  expect(task.children).toEqual([]);
  const [{ text }] = results(vak.requests.findLast(isTask));
  expect(text).toMatch(/^Rejected/);
  expect(text).toMatch(reason);
});

test("one child hangs and one names a file that does not exist: the task is partial, names both and keeps the third", async () => {
  const vak = await startVak({
    script: splitting([
      brief("Hangs", { seconds: 0.2 }),
      brief("Boasts", { paths: ["menu.md"], output: "menu.md" }),
      brief("Works", { paths: ["list.md"] }),
      brief("Follows", { after: [1] }),
    ], { Hangs: never, Boasts: says("I wrote menu.md."), Works: writes("list.md", "Cake") }),
  });
  const conversation = await vak.settled(await vak.ask("Go"));

  expect(conversation.tasks[0].state).toBe("partial");
  expect(statesOf(conversation)).toEqual(["failed", "failed", "complete", "failed"]);
  expect(resultOf(conversation).missing).toHaveLength(3);
  expect(resultOf(conversation).missing.join()).toMatch(/Boasts.*menu.md does not exist/);
  expect(resultOf(conversation).missing.join()).toMatch(/Hangs.*did not finish within/);
  expect(existsSync(`${vak.home}/files/list.md`)).toBe(true);
  expect(vak.requests.filter((request) => isChild(request) && allText(request).includes("Do Boasts")))
    .toHaveLength(3);
});

test("three children finish while the parent is busy, and after a restart it has each report once", async () => {
  const [busy, released] = [gate(), gate()];
  const child = async () => (await released.pass(), { text: "Found." });
  const briefs = ["A", "B", "C", "Asks"].map((title) => brief(title));
  const children = {
    A: child,
    B: child,
    C: child,
    Asks: turns(call("ask_parent", { question: "Which?" }), { text: "Fine." }),
  };
  const first = await startVak({
    script: withChildren(
      children,
      delegating((request) => turnsTaken(request) === 0 ? call("delegate", { briefs }) : busy.pass()),
    ),
  });
  const id = await first.ask("Go");
  await busy.reached;
  released.open();
  await expect.poll(async () => statesOf(await first.read(id))).toEqual([
    "complete",
    "complete",
    "complete",
    "working",
  ]);
  await first.close();

  const vak = await startVak({ home: first.home, script: splitting(briefs, children) });
  const conversation = await vak.settled(id);
  expect(conversation.tasks[0].state).toBe("complete");
  expect(allText(vak.requests.findLast(isTask)).match(/(?<=<report>\nHelper \S+ \(")\w+/g).sort()).toEqual([
    "A",
    "Asks",
    "B",
    "C",
  ]);
});

test("as many parents as there are slots delegate at once, and the conversation still answers", async () => {
  const held = gate();
  let [running, most] = [0, 0];
  const child = async () => {
    most = Math.max(most, ++running);
    await held.pass();
    running--;
    return { text: "Found." };
  };
  const split = splitting([brief("A"), brief("B")], { A: child, B: child });
  const vak = await startVak({
    settings: { concurrency: 2 },
    script: (request) => allText(request).includes("Hello") ? { text: "Hi." } : split(request),
  });
  const ids = await Promise.all([vak.ask("One"), vak.ask("Two")]);
  await expect.poll(() => running).toBe(2);
  await vak.until(await vak.ask("Hello"), { messages: [{}, { text: "Hi." }] });
  held.open();

  for (const id of ids) expect((await vak.settled(id)).tasks[0].state).toBe("complete");
  expect(most).toBe(2);
});

test("a child's question goes to its parent, and its sibling works on while the person is asked", async () => {
  const asked = gate();
  const vak = await startVak({
    script: withChildren(
      {
        Asks: turns(call("ask_parent", { question: "How many guests?" }), { text: "Noted." }),
        Works: async () => (await asked.pass(), { text: "Found." }),
      },
      delegating((request) =>
        turns(
          call("delegate", { briefs: [brief("Asks"), brief("Works")] }),
          call("ask_person", { question: "How many are coming?" }),
          call("answer_child", { child: allText(request).match(/Helper (\S+)/)?.[1], answer: "Twelve" }),
          { text: "Together." },
        )(request)
      ),
    ),
  });
  const id = await vak.ask("Go");
  expect(await decisions(vak, "question")).toMatchObject([{ question: "How many are coming?" }]);
  asked.open();
  await vak.until(id, {
    tasks: [{ waitingFor: "person", children: [{ waitingFor: "parent" }, { state: "complete" }] }],
  });
  await decide(vak, "question", "12");

  await vak.until(id, { tasks: [{ state: "complete" }] });
  expect(results(vak.requests.findLast(isChild))[0].text).toBe("Twelve");
});

test("children that write the same file take turns, and the later one sees the earlier one's work", async () => {
  const appending = (line) => (request) =>
    turns(
      call("read_file", { path: "notes.md" }),
      call("write_file", {
        path: "notes.md",
        content: `${results(request)[0]?.text.match(/^line.*/gm).join("\n")}\n${line}`,
      }),
      { text: "Added." },
    )(request);
  const vak = await startVak({
    script: splitting([brief("A", { paths: ["notes.md"] }), brief("B", { paths: ["."] })], {
      A: appending("line a"),
      B: appending("line b"),
    }),
  });
  vak.putFile("notes.md", "line 0");
  expect((await vak.settled(await vak.ask("Go"))).tasks[0].state).toBe("complete");
  expect(readFileSync(`${vak.home}/files/notes.md`, "utf8")).toBe("line 0\nline a\nline b");
});

test("a stopped child's late answer starts nothing, its draft never lands, and its sibling's work stays", async () => {
  const late = gate();
  const vak = await startVak({
    script: splitting([brief("Slow", { paths: ["slow.md"] }), brief("Quick")], {
      Quick: says("Found."),
      Slow: async (request) => {
        if (turnsTaken(request) > 0) await late.pass();
        return call("write_file", { path: "slow.md", content: "Half" });
      },
    }),
  });
  const id = await vak.ask("Go");
  await late.reached;
  const [slow] = (await vak.read(id)).tasks[0].children;
  await vak.post(`/api/tasks/${slow.id}/stop`);
  const conversation = await vak.settled(id);
  const before = await vak.events(slow.id);
  late.open();

  expect(statesOf(conversation)).toEqual(["stopped", "complete"]);
  expect(resultOf(conversation).missing).toEqual([expect.stringContaining("Slow")]);
  expect(await vak.events(slow.id)).toEqual(before);
  expect(existsSync(`${vak.home}/files/slow.md`)).toBe(false);
});

test("children share their task's budget, the person is asked once, and finished parts stay", async () => {
  const vak = await startVak({
    settings: { limits: { task: { tokens: 30_000 } } },
    tools: [{ ...testTool("look", () => "More"), offeredTo: ["child"] }],
    script: splitting(["A", "B", "Quick"].map((title) => brief(title)), {
      A: (request) => ({ ...call("look", { n: turnsTaken(request) }), usage: { input: 1500, output: 10 } }),
      B: (request) => ({ ...call("look", { n: turnsTaken(request) }), usage: { input: 1500, output: 10 } }),
      Quick: says("Found."),
    }),
  });
  const id = await vak.ask("Go");
  await decide(vak, "budget", "deny");
  const conversation = await vak.until(id, { tasks: [{ state: "partial" }], decisions: [] });

  expect(conversation.tasks[0].spend.tokens).toBeLessThanOrEqual(30_000);
  expect(conversation.tasks[0].spend.tokens).toBeGreaterThan(20_000);
  await expect.poll(async () => statesOf(await vak.read(id))).toEqual(["stopped", "stopped", "complete"]);
  expect(resultOf(conversation).parts).toContainEqual(
    expect.objectContaining({ title: "Quick", outcome: "done" }),
  );
  expect(conversation.messages.find(({ result }) => result).text).toContain("Found.");
});

test("pausing and stopping a task reach its children", async () => {
  const vak = await startVak({ script: splitting([brief("A"), brief("B", { after: [0] })], { A: never }) });
  const id = await vak.ask("Go");
  const { tasks: [task] } = await vak.until(id, {
    tasks: [{ waitingFor: "helpers", children: [{ state: "working" }, { waitingFor: "sibling" }] }],
  });
  await vak.post(`/api/tasks/${task.id}/pause`);
  await vak.until(id, {
    tasks: [{ pauseRequested: true, children: [{ pauseRequested: true }, { state: "paused" }] }],
  });
  await vak.post(`/api/tasks/${task.id}/stop`);
  await vak.until(id, {
    tasks: [{ state: "stopped", children: [{ state: "stopped" }, { state: "stopped" }] }],
  });
});
