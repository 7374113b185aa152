import { Effect } from "effect";
import { expect, test } from "vitest";
import { serveModel, serveVak } from "../support/process.ts";
import { allText, delegating, doing, gate, isTask, never, results } from "../support/scripts.ts";
import { answer, decide, decisions, openShop } from "../support/shop.ts";
import { startVak, stillClock, temporaryFolder, testTool } from "../support/vak.ts";

async function sendTo(shop, options = {}, call = shop.post("lamp")) {
  const vak = await startVak({ script: doing([call]), settings: { allowHosts: [shop.host] }, ...options });
  const id = await vak.ask("Go");
  const { taskId } = await decide(vak, "approval", "approve");
  return { vak, id, taskId };
}

test("journey 14: the receiver takes a request and Vak dies; after three restarts there is one copy, and a doubt to settle", async () => {
  const shop = openShop(never);
  const model = await serveModel(doing([shop.post("lamp")]));
  const variables = { VAK_HOME: temporaryFolder(), VAK_ALLOW_HOSTS: shop.host, ...model.variables };
  let vak = await serveVak(variables);
  const id = await vak.ask("Order a lamp");
  await decide(vak, "approval", "approve");
  await expect.poll(shop.bodies).toHaveLength(1);

  for (let restart = 0; restart < 3; restart++) {
    await vak.kill();
    vak = await serveVak(variables);
  }

  expect(await decide(vak, "uncertain", "happened")).toMatchObject({
    question: "Did this go through?",
    content: "lamp",
  });
  const { messages } = await vak.until(id, { tasks: [{ state: "complete" }] });
  expect([shop.bodies(), messages.at(-1).result.sources[0].title]).toEqual([["lamp"], "confirmed by you"]);
});

test.each([["retry", 2, "complete"], ["skip", 1, "partial"]])(
  "a server error is a doubt, and %s makes %i requests",
  async (choice, requests, state) => {
    const shop = openShop(() =>
      shop.received.length === 1 ? new Response("Oops", { status: 500 }) : undefined
    );
    const { vak, id } = await sendTo(shop);

    expect((await decide(vak, "uncertain", choice)).cause).toContain("500");

    await vak.until(id, { tasks: [{ state }] });
    expect(shop.received).toHaveLength(requests);
  },
);

test("a receiver that hangs is a doubt, which its late answer settles", async () => {
  const { time, layer } = stillClock();
  const late = gate();
  const shop = openShop(() => late.pass().then(() => new Response("Order 17")));
  const { vak, id } = await sendTo(shop, { layer });
  await late.reached;

  time.advance(30_000);
  await decisions(vak, "uncertain");
  late.open();

  await vak.until(id, { tasks: [{ state: "complete" }], decisions: [] });
  expect([shop.bodies(), results(vak.requests.findLast(isTask))[0].text]).toEqual([
    ["lamp"],
    expect.stringContaining("Order 17"),
  ]);
});

test("a refused connection is simply retried, with no question and no second approval", async () => {
  const closed = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = closed.addr;
  closed.close();
  const call = {
    name: "http_request",
    args: { method: "post", url: `http://127.0.0.1:${port}/`, body: { item: "lamp" } },
  };
  const { vak, id } = await sendTo({ host: `127.0.0.1:${port}` }, {}, call);
  await vak.until(id, {
    tasks: [{ state: "working", attempt: 2, retry: { cause: expect.stringContaining("nothing was sent") } }],
  });

  const bodies = [];
  await using _server = Deno.serve(
    { hostname: "127.0.0.1", port, onListen() {} },
    async (request) => Response.json(bodies.push(await request.text())),
  );

  await vak.until(id, { tasks: [{ state: "complete" }] });
  expect(bodies).toEqual(['{"item":"lamp"}']);
});

test("a request that the receiver refuses returns to the model as rejected", async () => {
  const { vak, id } = await sendTo(openShop(() => new Response("No such item", { status: 422 })));

  await vak.until(id, { tasks: [{ state: "partial" }] });
  expect(results(vak.requests.findLast(isTask))).toMatchObject([{
    failed: true,
    text: expect.stringMatching(/^Rejected.*422.\s+No such item/),
  }]);
});

test.each([["lamp", "complete"], ["something else", "waiting"]])(
  "a PUT in doubt is looked up: with %j there, the task is %s",
  async (stored, state) => {
    const shop = openShop(({ method }) =>
      method === "PUT" ? new Response(null, { status: 502 }) : new Response(stored)
    );
    const { vak, id } = await sendTo(shop, {}, {
      name: "http_request",
      args: { method: "PUT", url: `${shop.url}/item`, body: "lamp" },
    });

    await expect.poll(() => shop.received.map(({ method }) => method)).toEqual(["PUT", "GET"]);
    expect((await vak.settled(id)).tasks[0].state).toBe(state);
  },
);

test("Stop during a send still records its receipt", async () => {
  const slow = gate();
  const { vak, taskId } = await sendTo(openShop(() => slow.pass().then(() => new Response())));
  await slow.reached;

  await vak.post(`/api/tasks/${taskId}/stop`);
  slow.open();

  await expect.poll(async () => (await vak.get(`/api/tasks/${taskId}/details`)).sources).toMatchObject([{
    kind: "sent",
  }]);
  expect([(await vak.get(`/api/tasks/${taskId}`)).state, vak.requests.filter(isTask).length]).toEqual([
    "stopped",
    1,
  ]);
});

test("a doubt outlives Stop, and can be settled but not retried", async () => {
  const { vak, taskId } = await sendTo(openShop(() => new Response(null, { status: 500 })));
  await decisions(vak, "uncertain");

  await vak.post(`/api/tasks/${taskId}/stop`);

  const [doubt] = await decisions(vak, "uncertain");
  expect([await answer(vak, doubt, "retry"), await answer(vak, doubt, "happened")]).toEqual([400, 200]);
  expect((await vak.get("/api/decisions")).items).toEqual([]);
});

test("a clean shutdown waits a moment for a send's receipt", async () => {
  const shop = openShop(() => new Promise((resolve) => setTimeout(() => resolve(new Response()), 300)));
  const { vak, id } = await sendTo(shop);
  await expect.poll(shop.bodies).toHaveLength(1);
  await vak.close();

  const again = await startVak({ script: () => ({ text: "Done." }), home: vak.home });

  expect(await again.settled(id)).toMatchObject({ tasks: [{ state: "complete" }] });
});

test("a tool that declares nothing is unrepeatable, also across a clean shutdown", async () => {
  let runs = 0;
  const tool = {
    ...testTool("change", () => "", false),
    effect: undefined,
    run: () => Effect.andThen(Effect.sync(() => runs++), Effect.never),
  };
  const options = { script: doing([{ name: "change", args: { n: 7 } }]), tools: [tool] };
  const vak = await startVak(options);
  await vak.ask("Go");
  await expect.poll(() => runs).toBe(1);
  await vak.close();

  const again = await startVak({ ...options, home: vak.home });

  expect(await decisions(again, "uncertain")).toMatchObject([{ action: "Running change 7" }]);
  expect(runs).toBe(1);
});

test.each([[204, "complete"], [303, "complete"], [302, "waiting"], [301, "partial"], [307, "partial"], [
  308,
  "partial",
]])(
  "a send that is answered with %i leaves the task %s",
  async (status, state) => {
    const shop = openShop(() => new Response(null, { status, headers: { location: "/login" } }));
    const { vak, id } = await sendTo(shop);

    const decisions = state === "waiting" ? [{ kind: "uncertain" }] : [];
    await vak.until(id, { tasks: [{ state }], decisions });
    expect(shop.received).toHaveLength(1);
  },
);

test.each([["is writing its result", "partial"], ["has ended", "complete"]])(
  "a late refusal outranks the person's word when the task %s",
  async (_when, state) => {
    const { time, layer } = stillClock();
    const [late, closing] = [gate(), gate()];
    const shop = openShop(() => late.pass().then(() => new Response("Card declined", { status: 402 })));
    const script = delegating(async (request) => {
      if (results(request).length === 0) return { calls: [shop.post("lamp")] };
      if (state === "partial") await closing.pass();
      return { text: allText(request).includes("Card declined") ? "It was declined." : "Done." };
    });
    const { vak, id, taskId } = await sendTo(shop, { layer, script });
    await late.reached;
    time.advance(30_000);
    await decide(vak, "uncertain", "happened");
    await (state === "partial" ? closing.reached : vak.until(id, { tasks: [{ state }] }));

    late.open();
    await expect.poll(async () => JSON.stringify(await vak.get(`/api/conversations/${id}`))).toContain(
      "did not go through",
    );
    closing.open();

    const { messages } = await vak.until(id, { tasks: [{ state }] });
    expect(messages.find(({ result }) => result).text).toBe(
      state === "partial" ? "It was declined." : "Done.",
    );
    expect((await vak.get(`/api/tasks/${taskId}/details`)).sources).toEqual([]);
  },
);

test("a step that is stopped is charged the time that it ran", async () => {
  const { time, layer } = stillClock();
  const slow = gate();
  const tools = [testTool("slow", () => slow.pass().then(never))];
  const vak = await startVak({ layer, tools, script: doing([{ name: "slow", args: {} }]) });
  const id = await vak.ask("Go");
  await slow.reached;
  const { tasks: [task] } = await vak.until(id, { tasks: [{ state: "working" }] });
  time.advance(4000);

  await vak.post(`/api/tasks/${task.id}/stop`);

  await vak.until(id, { tasks: [{ state: "stopped", spend: { seconds: 4 } }] });
});
