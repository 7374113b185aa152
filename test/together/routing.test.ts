import { expect, test } from "vitest";
import {
  allText,
  brief,
  call,
  gate,
  isChild,
  isTask,
  lastText,
  never,
  results,
  turns,
  turnsTaken,
  withChildren,
} from "../support/scripts.ts";
import { answer, decide, decisions, openShop } from "../support/shop.ts";
import { startVak } from "../support/vak.ts";

/** The person's last line names the route. `task` is the first task that the conversation started. */
function routing(routes, work) {
  return (request) => {
    if (isTask(request)) return work(request);
    if (request.messages.at(-1).role === "tool") return { text: lastText(request) };
    const task = allText(request).match(/Started task (\w+)/)?.[1];
    return routes[lastText(request).split("\n").at(-1)]?.(task) ?? { text: "Hello." };
  };
}

const start = (title, more = {}) => () => call("start_task", { title, instruction: title, ...more });
const revise = (task) => call("revise_task", { task, change: "For children" });
const routesOf = ({ messages }) => messages.filter(({ role }) => role === "user").map(({ routes }) => routes);
const isConversation = (request) => !isTask(request) && !isChild(request);

async function talk(vak, ...lines) {
  const { id } = await vak.post("/api/conversations", {});
  for (const line of lines) {
    await vak.say(id, line);
    await vak.until(id, { state: "idle" });
  }
  return id;
}

test("an unrelated request during work makes a second task, and each message records its route", async () => {
  const vak = await startVak({
    script: routing({
      Party: start("Party"),
      Taxes: start("Taxes"),
      That: () => call("clarify"),
      Stop: (task) => call("stop_task", { task }),
    }, never),
  });
  const conversation = await vak.read(await talk(vak, "Party", "Taxes", "Hi", "That", "Stop"));

  const [party, taxes] = ["Party", "Taxes"].map((name) =>
    conversation.tasks.find(({ title }) => title === name)
  );
  expect([party.state, taxes.state]).toEqual(["stopped", "working"]);
  expect(routesOf(conversation)).toMatchObject([
    [{ relation: "independent", target: { task: party.id, revision: 1 }, by: "model" }],
    [{ relation: "independent", target: { task: taxes.id } }],
    [{ relation: "direct" }],
    [{ relation: "ambiguous" }],
    [{ relation: "cancel", target: { task: party.id } }],
  ]);
  expect(allText(vak.requests.findLast(isTask))).not.toMatch(/Hi|That/);
});

test("a status question is answered from the record and changes nothing", async () => {
  const vak = await startVak({
    script: routing(
      { Party: start("Party"), "How?": (task) => call("task_status", { task }) },
      turns(call("ask_person", { question: "Which day?" })),
    ),
  });
  const id = await talk(vak, "Party");
  const { tasks: [task] } = await vak.until(id, { tasks: [{ state: "waiting" }] });
  const before = await vak.events(task.id);
  await vak.say(id, "How?");
  const conversation = await vak.settled(id);

  expect(conversation.messages.at(-1).text).toMatch(/Waiting for you[^]*Which day\?/);
  expect(routesOf(conversation)[1]).toMatchObject([{ relation: "status", target: { task: task.id } }]);
  expect(await vak.events(task.id)).toEqual(before);
});

test("a correction voids the pending approval, and only the new content is sent", async () => {
  const shop = openShop();
  const vak = await startVak({
    settings: { allowHosts: [shop.host] },
    script: routing(
      { Party: start("Party"), Kids: revise },
      turns({ calls: [shop.post("wine")] }, { calls: [shop.post("juice")] }, { text: "Done." }),
    ),
  });
  const id = await talk(vak, "Party");
  const [stale] = await decisions(vak, "approval");
  await vak.say(id, "Kids");
  await vak.until(id, { decisions: [{ content: "juice" }] });

  expect(await answer(vak, stale, "approve")).toBe(409);
  await decide(vak, "approval", "approve");
  const conversation = await vak.until(id, {
    tasks: [{ state: "complete", revision: 2, result: { taskRevision: 2 } }],
  });
  expect(shop.bodies()).toEqual(["juice"]);
  expect(routesOf(conversation)[1]).toMatchObject([{ relation: "correction", target: { revision: 2 } }]);
  expect(allText(vak.requests.findLast(isTask))).toMatch(/Kids\s+For children/);
});

test("a correction to finished work keeps the older result, and says that what was sent stays sent", async () => {
  const shop = openShop();
  const vak = await startVak({
    settings: { allowHosts: [shop.host] },
    script: routing(
      { Party: start("Party"), Kids: revise },
      turns({ calls: [shop.post("wine")] }, { text: "First" }, { text: "Second" }),
    ),
  });
  const id = await talk(vak, "Party");
  await decide(vak, "approval", "approve");
  await vak.until(id, { tasks: [{ state: "complete" }] });
  await vak.say(id, "Kids");
  await vak.until(id, { tasks: [{ state: "complete", result: { revision: 2 } }] });
  const { messages } = await vak.settled(id);

  expect(messages.filter(({ result }) => result)).toMatchObject([
    { text: "First", result: { revision: 1, taskRevision: 1 } },
    { text: "Second", result: { revision: 2, taskRevision: 2 } },
  ]);
  expect(messages.filter(({ kind }) => kind === "notice")).toMatchObject([{
    text: expect.stringMatching(/sent/),
  }]);
  expect(shop.bodies()).toEqual(["wine"]);
});

test("a correction reaches children at work without restarting them", async () => {
  const held = gate();
  const vak = await startVak({
    script: withChildren(
      {
        Games: async (
          request,
        ) => (await held.pass(), { text: allText(request).includes("For children") ? "Tag" : "Poker" }),
      },
      routing(
        { Party: start("Party"), Kids: revise },
        turns(call("delegate", { briefs: [brief("Games")] }), { text: "Together." }),
      ),
    ),
  });
  const id = await talk(vak, "Party");
  await held.reached;
  await vak.say(id, "Kids");
  await vak.until(id, { tasks: [{ revision: 2, waitingFor: "helpers", children: [{ revision: 2 }] }] });
  held.open();

  await vak.until(id, { tasks: [{ state: "complete", children: [{ state: "complete" }] }] });
  expect(allText(vak.requests.findLast(isTask))).toContain("Tag");
  expect(allText(vak.requests.findLast(isTask))).not.toContain("Poker");
});

test.for([
  [start("party"), /already working on "party"/],
  [start("Other", { deliverables: ["plan.md"] }), /already working on plan.md/],
  [() => revise("t_unknown"), /no task "t_unknown".*Party/],
  [start("Other", { replaces: "t_unknown" }), /no task "t_unknown"/],
  [(task) => call("revise_task", { task, change: " " }), /change/],
])("a rejected route changes nothing and says why (%#)", async ([route, reason]) => {
  const vak = await startVak({
    script: routing({ Party: start("Party", { deliverables: ["plan.md"] }), Next: route }, never),
  });
  const { tasks } = await vak.read(await talk(vak, "Party", "Next"));

  expect(tasks).toMatchObject([{ title: "Party", revision: 1, state: "working" }]);
  expect(results(vak.requests.findLast(isConversation)).at(-1).text).toMatch(reason);
});

test("a replacement starts only after the old task's send has ended, whose receipt is still recorded", async () => {
  const sending = gate();
  const shop = openShop(() => sending.pass());
  const vak = await startVak({
    settings: { allowHosts: [shop.host] },
    script: routing(
      {
        Party: start("Party"),
        Picnic: (replaces) => start("Picnic", { replaces })(),
        Again: () => start("Picnic again", { replaces: next.id })(),
      },
      (request) =>
        allText(request).includes("Picnic") ? { text: "A picnic." } : { calls: [shop.post("wine")] },
    ),
  });
  const id = await talk(vak, "Party");
  await decide(vak, "approval", "approve");
  await sending.reached;
  await vak.say(id, "Picnic");
  const { tasks: [old, next] } = await vak.until(id, {
    tasks: [{ state: "stopped" }, { waitingFor: "predecessor" }],
  });
  expect([old.replacedBy, next.replaces]).toEqual([next.id, old.id]);
  await vak.say(id, "Again");
  await vak.until(id, { state: "idle", tasks: [{}, { state: "stopped" }, { waitingFor: "predecessor" }] });
  expect(vak.requests.filter(isTask)).toHaveLength(1);
  sending.open();

  await vak.until(id, { tasks: [{ state: "stopped" }, { state: "stopped" }, { state: "complete" }] });
  expect((await vak.get(`/api/tasks/${old.id}/details`)).sources).toMatchObject([{ kind: "sent" }]);
  expect(allText(vak.requests.findLast(isTask))).toContain("1 send(s)");
});

test("a reply to a task goes straight there, with no call for the conversation", async () => {
  const vak = await startVak({
    script: routing({ Party: start("Party") }, (request) => ({ text: `Draft ${turnsTaken(request)}` })),
  });
  const id = await talk(vak, "Party");
  const { tasks: [task] } = await vak.settled(id);
  const calls = vak.requests.filter(isConversation).length;
  await vak.say(id, "Shorter", { target: task.result.id });
  const conversation = await vak.until(id, { tasks: [{ result: { revision: 2 } }] });

  expect(vak.requests.filter(isConversation)).toHaveLength(calls);
  expect(routesOf(conversation)[1]).toMatchObject([{
    relation: "correction",
    by: "person",
    target: { task: task.id, revision: 2 },
  }]);
});

test("the person can move a message that went to the wrong task", async () => {
  const vak = await startVak({ script: routing({ Party: start("Party"), Kids: revise }, never) });
  const id = await talk(vak, "Party", "Kids");
  const message = (await vak.read(id)).messages.find(({ text }) => text === "Kids");
  for (const _ of [1, 2]) await vak.post(`/api/messages/${message.id}/route`, { to: "new" });
  const conversation = await vak.until(id, { tasks: [{ title: "Party", revision: 3 }, { title: "Kids" }] });

  expect(routesOf(conversation)[1]).toMatchObject([{ relation: "independent", by: "person" }]);
  await expect.poll(() => vak.requests.map(allText).join()).toMatch(/Disregard this earlier message.*Kids/);
});

test("when routing fails the message stays, reaches no task, and can be tried again", async () => {
  let isDown = false;
  const script = routing({ Party: start("Party"), Kids: revise }, never);
  const vak = await startVak({
    script: (request) =>
      isDown && !isTask(request) ? { error: { status: 401, message: "No." } } : script(request),
  });
  const id = await talk(vak, "Party");
  isDown = true;
  await vak.say(id, "Kids");
  const failed = await vak.until(id, { state: "failed", tasks: [{ revision: 1 }] });
  expect(routesOf(failed)[1]).toEqual([]);

  const moved = await vak.request(
    "POST",
    `/api/messages/${failed.messages.find(({ text }) => text === "Kids").id}/route`,
    { to: "new" },
  );
  expect(moved.status).toBe(409);

  isDown = false;
  await vak.post(`/api/conversations/${id}/retry`);
  await vak.until(id, { state: "idle", tasks: [{ revision: 2 }] });
});

test("a message that arrives during a turn gets its own route, and moving the other leaves its task alone", async () => {
  const slow = gate();
  const vak = await startVak({
    script: async (request) => {
      if (isTask(request)) return never();
      await slow.pass();
      return turns(start("Party")(), start("Taxes")(), { text: "Both." })(request);
    },
  });
  const id = await vak.ask("Party");
  await slow.reached;
  await vak.say(id, "Taxes");
  slow.open();
  const conversation = await vak.until(id, { state: "idle", tasks: [{}, {}] });
  expect(routesOf(conversation)).toMatchObject([[{ target: { title: "Party" } }], [{
    target: { title: "Taxes" },
  }]]);

  await vak.post(`/api/messages/${conversation.messages[0].id}/route`, { to: "none" });
  await vak.until(id, { tasks: [{ state: "stopped" }, { state: "working", revision: 1 }] });
});

test("a correction that is taken back takes its deliverables with it", async () => {
  const held = gate();
  const vak = await startVak({
    script: routing({
      Party: start("Party"),
      Taxes: (task) => call("revise_task", { task, change: "Taxes", deliverables: ["taxes.csv"] }),
    }, async () => (await held.pass(), { text: "A party." })),
  });
  const id = await talk(vak, "Party", "Taxes");
  const message = (await vak.read(id)).messages.find(({ text }) => text === "Taxes");
  await vak.post(`/api/messages/${message.id}/route`, { to: "none" });
  held.open();

  expect((await vak.settled(id)).tasks).toMatchObject([{ state: "complete", revision: 3 }]);
});
