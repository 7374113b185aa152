import { expect, test } from "vitest";
import { texts } from "../support/client.ts";
import { allText, call, delegating, gate, lastText, never, results } from "../support/scripts.ts";
import { startVak } from "../support/vak.ts";

const png = Uint8Array.fromBase64(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
);

test("journey 1: a simple question gets an answer from one model call and no task", async () => {
  const vak = await startVak({ script: () => ({ text: "Lisbon." }) });
  const conversation = await vak.settled(await vak.ask("What is the capital of Portugal?"));

  expect(conversation.messages).toMatchObject([
    { role: "user", text: "What is the capital of Portugal?" },
    { role: "assistant", text: "Lisbon." },
  ]);
  expect(conversation).toMatchObject({ title: "What is the capital of Portugal?", tasks: [], results: [] });
  expect(vak.requests).toHaveLength(1);
});

test("twenty concurrent retries of one message make one message, and so does one after a restart", async () => {
  const script = () => ({ text: "Once." });
  const vak = await startVak({ script });
  const { id } = await vak.post("/api/conversations", {});
  const send = (to) =>
    to.post(`/api/conversations/${id}/messages`, { text: "Hello" }, { "Idempotency-Key": "k" });

  const answers = await Promise.all(Array.from({ length: 20 }, () => send(vak)));
  await vak.settled(id);
  await vak.close();
  const again = await startVak({ script, home: vak.home });
  answers.push(await send(again));

  const conversation = await again.settled(id);
  expect(texts(conversation)).toEqual(["Hello", "Once."]);
  expect(new Set(answers.map((answer) => answer.id))).toEqual(new Set([conversation.messages[0].id]));
  expect(vak.requests.length + again.requests.length).toBe(1);
});

test("a key that comes back with other text is a conflict, and changes nothing", async () => {
  const vak = await startVak({ script: () => ({ text: "Yes." }) });
  const { id } = await vak.post("/api/conversations", {});
  const send = (text) =>
    vak.request("POST", `/api/conversations/${id}/messages`, { text }, { "Idempotency-Key": "k" });

  const statuses = (await Promise.all([send("One"), send("Two")])).map(({ status }) => status);

  expect([...statuses, (await send("Three")).status]).toEqual([202, 409, 409]);
  expect(texts(await vak.settled(id))).toEqual(["One", "Yes."]);
});

test("messages that arrive during a reply are answered next, after it", async () => {
  const first = gate();
  const vak = await startVak({
    script: async (request) =>
      request.messages.length === 1 ? (await first.pass(), { text: "A" }) : { text: "B" },
  });
  const id = await vak.ask("one");
  await first.reached;
  await vak.say(id, "two");
  await vak.say(id, "three");
  first.open();

  expect(texts(await vak.settled(id))).toEqual(["one", "two", "three", "A", "B"]);
  expect(vak.requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
  expect(lastText(vak.requests[1])).toBe("two\n\nthree");
});

test("each request extends the one before, so that a provider's cache hits", async () => {
  const vak = await startVak({ script: delegating(() => ({ text: "The result." })) });
  const id = await vak.ask("Do a job");
  await vak.settled(id);
  await vak.say(id, "And another");
  await vak.settled(id);

  const requests = vak.requests.filter(({ tools }) => tools.includes("start_task"));
  expect(requests).toHaveLength(4);
  for (const [index, next] of requests.slice(1).entries()) {
    const { system, tools, messages } = requests[index];
    expect({ ...next, signal: null, messages: next.messages.slice(0, messages.length) }).toMatchObject({
      system,
      tools,
      messages,
    });
  }
  expect(allText(requests[2])).toContain("The result.");
});

test("Stop aborts the model's request and keeps what was written, marked incomplete", async () => {
  const streamed = gate();
  async function* text() {
    yield "Half an";
    await streamed.pass();
  }
  const vak = await startVak({
    script: (request) => ({ text: lastText(request).endsWith("Next") ? "Fine." : text() }),
  });
  const id = await vak.ask("Write at length");
  await streamed.reached;

  const stopped = await vak.post(`/api/conversations/${id}/stop`);

  expect(stopped).toMatchObject({ state: "idle", messages: [{}, { text: "Half an", incomplete: true }] });
  await expect.poll(() => vak.requests[0].signal.aborted).toBe(true);
  await vak.until(id, { spend: { estimated: true } });
  await vak.say(id, "Next");
  expect(texts(await vak.settled(id)).at(-1)).toBe("Fine.");
});

test("with no model a message is kept, and answered once there is one", async () => {
  const script = () => ({ text: "Here I am." });
  const vak = await startVak({ script, settings: { models: [] } });
  const id = await vak.ask("Are you there?");
  expect(await vak.settled(id)).toMatchObject({ state: "failed", problem: { kind: "setup" } });
  await vak.close();

  const again = await startVak({ script, home: vak.home });

  expect(texts(await again.settled(id))).toEqual(["Are you there?", "Here I am."]);
});

test("a wrong call comes back to the model with its cause", async () => {
  const calls = [
    { name: "read_file", args: { file: 3 } },
    { name: "write_file", args: { path: "a.txt", content: "x" } },
    { name: "constructor", args: {} },
    { name: "list_files", args: { path: null } },
  ];
  const vak = await startVak({
    script: (request) => results(request).length === 0 ? { calls } : { text: "Sorry." },
  });
  await vak.settled(await vak.ask("Go"));

  expect(results(vak.requests[1])).toMatchObject([
    { failed: true, text: expect.stringMatching(/Wrong arguments for read_file[^]*path/) },
    { failed: true, text: expect.stringContaining('no tool named "write_file" here') },
    { failed: true, text: expect.stringContaining("Use one of: start_task") },
    { failed: false },
  ]);
});

test("an attached image reaches the model, and an attached text is shown and can be read in full", async () => {
  const vak = await startVak({
    script: (request) =>
      results(request).length > 0
        ? { text: "Read." }
        : call("read_file", { path: /Saved as (\S+txt)/.exec(lastText(request))[1] }),
  });
  const attachments = [
    await vak.upload("dot.png", png),
    await vak.upload("../../notes.txt", `Start ${"word ".repeat(3000)}End`),
  ];
  await vak.settled(await vak.ask("Look", { attachments }));

  expect(vak.requests[0].messages[0]).toMatchObject({
    images: [{ mediaType: "image/png", base64: png.toBase64() }],
  });
  expect(lastText(vak.requests[0])).toMatch(/attachments\/\w+\/notes.txt\s+Start word[^]*only the start/);
  expect(lastText(vak.requests[1])).toMatch(/End$/);
});

test("the model is told the time in the person's zone, and how ongoing work stands", async () => {
  const vak = await startVak({ script: delegating(never), settings: { timezone: "Asia/Tokyo" } });
  const id = await vak.ask("Do a job");
  const { tasks } = await vak.until(id, { state: "idle", tasks: [{ state: "working" }] });
  await vak.say(id, "How is it going?");
  await vak.until(id, { state: "idle" });

  const today = new Intl.DateTimeFormat("en-GB", { timeZone: "Asia/Tokyo", dateStyle: "long" }).format();
  expect(lastText(vak.requests[0])).toMatch(new RegExp(`${today}.*Asia/Tokyo`));
  expect(vak.requests.map(lastText)).toContain(
    `<note>\nTask ${tasks[0].id} "The job": Working\n</note>\n\nHow is it going?`,
  );
});

test("Stop ends one reply, and a message that was waiting behind it is still answered", async () => {
  const vak = await startVak({
    script: (request) => allText(request).includes("Second") ? { text: "Second answer." } : never(),
  });
  const id = await vak.ask("First");
  await vak.say(id, "Second");

  await vak.post(`/api/conversations/${id}/stop`);

  expect(texts(await vak.settled(id))).toEqual(["First", "Second", "Second answer."]);
});

test.each([
  ["refuses images", undefined, 1, 1],
  ["has no room for them", 8000, 4, 0],
])("with a model that %s, the conversation goes on without them", async (_name, window, count, notices) => {
  const refusal = { error: { status: 400, message: "image input is not supported" } };
  const vak = await startVak({
    window,
    script: ({ messages }) =>
      !window && messages.some(({ images }) => images?.length) ? refusal : { text: "Fine." },
  });
  const attachments = await Promise.all(Array.from({ length: count }, (_, n) => vak.upload(`${n}.png`, png)));
  const id = await vak.ask("Look", { attachments });
  await vak.settled(id);
  await vak.say(id, "Never mind");

  const { messages, state } = await vak.settled(id);
  expect([state, messages.filter(({ kind }) => kind === "notice").length]).toEqual(["idle", notices]);
  expect(vak.requests.map(allText).join()).toContain("could not be shown to you");
});
