import { expect, test } from "vitest";
import { revise, routesOf, routing, start, talk } from "../support/routing.ts";
import { allText, brief, call, gate, isTask, turns, withChildren } from "../support/scripts.ts";
import { answer, decide, decisions, openShop } from "../support/shop.ts";
import { startVak } from "../support/vak.ts";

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
