import { readFileSync } from "node:fs";
import process from "node:process";
import { expect, test } from "vitest";
import { texts } from "../support/client.ts";
import { launch, serveModel, serveSite, serveVak } from "../support/process.ts";
import { allText, call, delegating, gate, isTask, never, results } from "../support/scripts.ts";
import { temporaryFolder } from "../support/vak.ts";

test.each(["model", "tool"])(
  "after kill -9 during a %s call, the task finishes by itself, once",
  async (during) => {
    const point = gate();
    let killed = false;
    const hold = (place: string) => place === during && !killed ? point.pass() : undefined;
    const site = serveSite(async () => (await hold("tool"), new Response("The ferry leaves at nine.")));
    const model = await serveModel(delegating(async (request) => {
      const [written, page] = results(request);
      if (!written) return call("write_file", { path: "log.txt", content: "begun" });
      if (!page) return (await hold("model"), call("fetch_page", { url: site.url }));
      return { text: `Found: ${/ferry.*/.exec(page.text)}` };
    }));
    const variables = { VAK_HOME: temporaryFolder(), VAK_ALLOW_HOSTS: site.host, ...model.variables };
    const vak = await serveVak(variables);
    const id = await vak.ask(`When is the ferry? See ${site.url}`);
    await point.reached;
    await vak.until(id, { state: "idle" });

    await vak.kill();
    killed = true;
    const again = await serveVak(variables);

    const conversation = await again.settled(id);
    expect(texts(conversation).slice(1)).toEqual(["I have started on it.", "Found: ferry leaves at nine."]);
    expect(conversation).toMatchObject({ tasks: [{ state: "complete" }], results: [{ revision: 1 }] });
    expect((await again.events(conversation.tasks[0].id)).filter(({ type }) => type === "tool.finished"))
      .toHaveLength(2);
    expect(readFileSync(`${variables.VAK_HOME}/files/log.txt`, "utf8")).toBe("begun");
  },
);

test("every message that was acknowledged before kill -9 is there afterwards, and twenty retries make one", async () => {
  const model = await serveModel(() => ({ text: "Noted." }));
  const variables = { VAK_HOME: temporaryFolder(), ...model.variables };
  const vak = await serveVak(variables);
  const { id } = await vak.post("/api/conversations", {});
  const send = (to, n) =>
    to.post(`/api/conversations/${id}/messages`, { text: `m${n}` }, { "Idempotency-Key": `k${n}` });
  const acknowledged = [];
  const sending = (async () => {
    for (let n = 0; n < 5000; n++) acknowledged.push((await send(vak, n)).id);
  })().catch(() => "cut off");
  await expect.poll(() => acknowledged.length).toBeGreaterThan(20);

  await vak.kill();
  expect(await sending).toBe("cut off");
  const again = await serveVak(variables);
  const retries = await Promise.all(Array.from({ length: 20 }, () => send(again, acknowledged.length)));

  const { messages } = await again.settled(id);
  expect(messages.filter(({ role }) => role === "user").map(({ id }) => id)).toEqual([
    ...acknowledged,
    ...new Set(retries.map(({ id }) => id)),
  ]);
  expect(messages.at(-1).text).toBe("Noted.");
});

test("a step that kills the process each time is parked with one notice, and the work beside it goes on", async () => {
  const home = temporaryFolder();
  let armed = false;
  const model = await serveModel(delegating(async (request) => {
    if (!armed) return never();
    await new Promise((resolve) => setTimeout(resolve, allText(request).includes("Deadly") ? 300 : 900));
    if (!allText(request).includes("Deadly")) return { text: "Survived." };
    process.kill(JSON.parse(readFileSync(`${home}/data/server.json`, "utf8")).pid, "SIGKILL");
    return never();
  }));
  const variables = { VAK_HOME: home, ...model.variables };
  const vak = await serveVak(variables);
  const [deadly, innocent] = [await vak.ask("Deadly"), await vak.ask("Innocent")];
  for (const id of [deadly, innocent]) await vak.until(id, { state: "idle", tasks: [{ state: "working" }] });
  await vak.kill();

  armed = true;
  for (let crash = 2; crash <= 4; crash++) await launch(["serve", "--port", "0"], variables).ended;
  const again = await serveVak(variables);

  const { messages, tasks } = await again.settled(deadly);
  expect(tasks).toMatchObject([{ state: "failed", problem: { kind: "parked" } }]);
  expect(messages.filter(({ kind }) => kind === "notice")).toMatchObject([{
    text: expect.stringContaining("went down 4 times"),
  }]);
  expect(texts(await again.settled(innocent)).at(-1)).toBe("Survived.");
});

test("SIGTERM ends the server cleanly with a stream open, and records no stop", async () => {
  const model = await serveModel(delegating(never));
  const variables = { VAK_HOME: temporaryFolder(), ...model.variables };
  const vak = await serveVak(variables);
  const id = await vak.ask("Go");
  await expect.poll(() => model.requests.some(isTask)).toBe(true);
  const stream = (await vak.request("GET", `/api/conversations/${id}/events`)).text();

  process.kill(vak.child.pid, "SIGTERM");

  expect(await vak.ended).toMatchObject({ code: 0, stderr: "" });
  expect(await stream).toContain('"text":"Go"');
  expect((await launch(["tasks"], variables).ended).stdout).toMatch(/The job +\(Working\)/);
});

test("the server does not outlive a killed launcher", async () => {
  const vak = await serveVak({ VAK_HOME: temporaryFolder() });

  vak.child.kill("SIGKILL");

  await vak.ended;
  await expect(fetch(`${vak.url}/healthz`)).rejects.toThrow();
});
