import { expect, test } from "vitest";
import { isConversation, revise, routesOf, routing, start, talk } from "../support/routing.ts";
import { allText, call, gate, isTask, never, results, turns, turnsTaken } from "../support/scripts.ts";
import { startVak } from "../support/vak.ts";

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
