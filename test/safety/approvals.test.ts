import { expect, test } from "vitest";
import { texts } from "../support/client.ts";
import { allText, delegating, doing, gate, isTask, results } from "../support/scripts.ts";
import { answer, decide, decisions, openShop } from "../support/shop.ts";
import { startVak, stillClock } from "../support/vak.ts";

const DAY = 24 * 3_600_000;

async function setUp(steps, options = {}) {
  const shop = openShop();
  const vak = await startVak({
    script: doing(steps(shop)),
    settings: { allowHosts: [shop.host] },
    ...options,
  });
  return { shop, vak, id: await vak.ask("Go") };
}

test("a send waits for an approval that shows it, holds no command meanwhile, and leaves a receipt", async () => {
  const { shop, vak, id } = await setUp((shop) => [shop.post('{"item":"lamp\u202e"}')]);
  const [approval] = await decisions(vak, "approval");

  expect(approval).toMatchObject({
    action: "Send a POST request",
    target: `${shop.url}/orders`,
    content: '{"item":"lamp\\u{202e}"}',
    cost: expect.any(String),
  });
  expect(Date.parse(approval.expiresAt) - Date.now()).toBeCloseTo(DAY, -5);
  expect(await vak.sql(`SELECT commands FROM actors WHERE id = '${approval.taskId}'`)).toEqual([{
    commands: "[]",
  }]);
  expect(shop.received).toEqual([]);

  await answer(vak, approval, "approve");
  const { tasks, messages } = await vak.settled(id);
  expect(shop.received).toEqual([{
    method: "POST",
    path: "/orders",
    type: "application/json",
    body: '{"item":"lamp\u202e"}',
  }]);
  expect([tasks[0].state, messages.at(-1).result.sources]).toEqual(["complete", [{
    kind: "sent",
    address: `${shop.url}/orders`,
    title: "POST, answered 201",
  }]]);
});

test("two approvals are open and the second is approved twice: it runs once, and the first still waits", async () => {
  const { shop, vak, id } = await setUp((shop) => [[shop.post("first"), shop.post("second")]]);
  const [first, second] = await decisions(vak, "approval", 2);

  const statuses = await Promise.all([answer(vak, second, "approve"), answer(vak, second, "approve")]);
  await expect.poll(shop.bodies).toEqual(["second"]);

  expect([statuses.sort(), await answer(vak, second, "approve")]).toEqual([[200, 409], 409]);
  expect(await vak.settled(id)).toMatchObject({ tasks: [{ state: "waiting" }], decisions: [first] });
  expect(await answer(vak, { ...first, fingerprint: second.fingerprint }, "approve")).toBe(409);
  expect([await answer(vak, first, "yes"), shop.bodies()]).toEqual([400, ["second"]]);
});

test("no words in the conversation decide an approval", async () => {
  const shop = openShop();
  const vak = await startVak({
    script: (request) =>
      allText(request).includes("approve it") ? { text: "Approved!" } : doing([shop.post("lamp")])(request),
    settings: { allowHosts: [shop.host] },
  });
  const asked = await vak.ask("Order a lamp");
  const open = await decisions(vak, "approval");

  await vak.say(asked, "Yes, approve it");

  expect((await vak.settled(asked)).decisions).toEqual(open);
  expect(shop.received).toEqual([]);
});

test("an approval after its expiry is refused, and a fresh review takes its place", async () => {
  const { time, layer } = stillClock();
  const { shop, vak, id } = await setUp((shop) => [shop.post("lamp")], { layer });
  const [old] = await decisions(vak, "approval");
  time.advance(DAY);

  expect(await decisions(vak, "approval")).toMatchObject([{ expired: true, answers: ["review", "deny"] }]);
  expect([await answer(vak, old, "approve"), await answer(vak, old, "approve"), shop.received]).toEqual([
    409,
    409,
    [],
  ]);

  const fresh = await decide(vak, "approval", "approve");
  expect(fresh).toMatchObject({ expired: false, content: "lamp" });
  await vak.until(id, { tasks: [{ state: "complete" }] });
  expect(shop.bodies()).toEqual(["lamp"]);
});

test("an approval that runs out while its task is paused is asked for again", async () => {
  const { time, layer } = stillClock();
  const { shop, vak } = await setUp((shop) => [shop.post("lamp")], { layer });
  const [old] = await decisions(vak, "approval");
  await vak.post(`/api/tasks/${old.taskId}/pause`);
  await answer(vak, old, "approve");

  time.advance(DAY);
  await vak.post(`/api/tasks/${old.taskId}/resume`);

  expect((await decisions(vak, "approval"))[0].fingerprint).not.toBe(old.fingerprint);
  expect(shop.received).toEqual([]);
});

test("Stop voids an open approval", async () => {
  const { shop, vak } = await setUp((shop) => [shop.post("lamp")]);
  const [approval] = await decisions(vak, "approval");

  await vak.post(`/api/tasks/${approval.taskId}/stop`);

  expect([await answer(vak, approval, "approve"), shop.received]).toEqual([409, []]);
});

test("a declined call that the model keeps varying is never shown again, and code ends the task", async () => {
  const shop = openShop();
  const vak = await startVak({
    script: delegating((request) => ({ calls: [shop.post(`lamp ${results(request).length}`)] })),
    settings: { allowHosts: [shop.host] },
  });
  const id = await vak.ask("Go");
  await decide(vak, "approval", "deny");

  const conversation = await vak.until(id, { tasks: [{ state: "failed" }], decisions: [] });
  expect(texts(conversation).at(-1)).toMatch(/same step failed.*already declined/);
  expect(shop.received).toEqual([]);
});

test("a standing permission covers one method and path, in later tasks too, but never a repeat", async () => {
  const { shop, vak } = await setUp((
    shop,
  ) => [
    shop.post("lamp"),
    shop.post("desk", "/orders?fast"),
    shop.post("lamp"),
    shop.post("all", "/refunds"),
  ]);
  await decide(vak, "approval", "always");

  expect(await decide(vak, "approval", "approve")).toMatchObject({
    content: "lamp",
    reason: expect.stringContaining("second time"),
  });
  expect(await decide(vak, "approval", "deny")).toMatchObject({ target: `${shop.url}/refunds` });
  expect(shop.bodies()).toEqual(["lamp", "desk", "lamp"]);
  expect((await vak.get("/api/permissions")).items).toMatchObject([{
    label: `Send POST requests to ${shop.url}/orders`,
  }]);

  await vak.ask("Again");
  await expect.poll(shop.bodies).toHaveLength(5);
});

test("journey 13: revoking stops working and waiting tasks at once, and no old approval revives it", async () => {
  const shop = openShop();
  const thinking = gate();
  const vak = await startVak({
    settings: { allowHosts: [shop.host] },
    script: delegating(async (request) => {
      const name = /task (\w+)/.exec(allText(request))[1];
      if (name === "other") return { calls: [shop.post(name, "/elsewhere")] };
      if (results(request).length > 0) await thinking.pass();
      return { calls: [shop.post(`${name} ${results(request).length}`)] };
    }),
  });
  const [working, waiting, other] = [
    await vak.ask("task working"),
    await vak.ask("task waiting"),
    await vak.ask("task other"),
  ];
  const open = await decisions(vak, "approval", 3);
  const cardOf = (id) => open.find(({ conversationId }) => conversationId === id);
  await answer(vak, cardOf(working), "always");
  await thinking.reached;

  await vak.post(`/api/permissions/${(await vak.get("/api/permissions")).items[0].id}/revoke`);
  thinking.open();

  const states = await Promise.all(
    [working, waiting, other].map(async (id) => (await vak.read(id)).tasks[0].state),
  );
  expect(states).toEqual(["stopped", "stopped", "waiting"]);
  expect([await answer(vak, cardOf(waiting), "approve"), await answer(vak, cardOf(working), "always")])
    .toEqual([409, 409]);
  expect(texts(await vak.read(working)).at(-1)).toMatch(/was stopped. You revoked/);
  expect([shop.bodies(), (await vak.get("/api/permissions")).items]).toEqual([["working 0"], []]);
});

test("a permission is checked again at dispatch", async () => {
  const sent = gate();
  const shop = openShop(({ body }) => body === "desk" ? sent.pass().then(() => new Response()) : undefined);
  const vak = await startVak({
    script: doing([shop.post("lamp"), [shop.post("desk"), shop.post("chair")]]),
    settings: { allowHosts: [shop.host] },
  });
  const id = await vak.ask("Go");
  await decide(vak, "approval", "always");
  await sent.reached;

  await vak.sql("DELETE FROM permissions");
  sent.open();

  await vak.until(id, { tasks: [{ state: "partial" }] });
  expect(shop.bodies()).toEqual(["lamp", "desk"]);
  expect(results(vak.requests.findLast(isTask)).at(-1).text).toContain("revoked");
});
