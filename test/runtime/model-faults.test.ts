import { describe, expect, test } from "vitest";
import { texts } from "../support/client.ts";
import { serveModel } from "../support/process.ts";
import { call, delegating, gate, isTask, lastText, never, results } from "../support/scripts.ts";
import { startVak, temporaryFolder, testTool } from "../support/vak.ts";

const scripted = (...names: string[]) => ({
  models: names.map((model) => ({ provider: "scripted", model })),
});

async function overHttp(script, options = {}) {
  const model = await serveModel(script);
  const vak = await startVak({
    settings: { models: [{ provider: "compatible", model: "scripted", url: model.url }] },
    ...options,
  });
  return { model, vak };
}

describe.each([0, 1, 2])("in a batch of three calls, with call %i in flight", (held) => {
  const batch = { calls: [0, 1, 2].map((n) => ({ name: "step", args: { n } })) };
  const script = (request) => results(request).length === 0 ? batch : { text: "Done." };

  async function holdBatch() {
    const point = gate();
    const tools = [
      testTool("step", async (n) => n === held ? (await point.pass(), "late") : `ok ${n}`, false),
    ];
    const vak = await startVak({ script, tools });
    const id = await vak.ask("Go");
    await point.reached;
    return { vak, id };
  }

  test("after Stop, the next request pairs every call with one result", async () => {
    const { vak, id } = await holdBatch();
    await vak.post(`/api/conversations/${id}/stop`);
    await vak.say(id, "And now?");

    expect(texts(await vak.settled(id)).at(-1)).toBe("Done.");
    expect(results(vak.requests[1]).map(({ failed }) => failed)).toEqual([0, 1, 2].map((n) => n >= held));
  });

  test("after a restart, recorded results are reused and only the rest run", async () => {
    const { vak, id } = await holdBatch();
    await vak.close();
    const again = await startVak({
      script,
      home: vak.home,
      tools: [testTool("step", (n) => `again ${n}`, false)],
    });

    expect(texts(await again.settled(id)).at(-1)).toBe("Done.");
    expect(results(again.requests[0]).map(({ text }) => text)).toEqual(
      [0, 1, 2].map((n) => `${n < held ? "ok" : "again"} ${n}`),
    );
  });
});

test.each([{ cutArguments: "halfway" }, { finish: "none" }])(
  "a broken stream (%o) runs no tool, and a retry replaces its text",
  async (quirks) => {
    let runs = 0;
    const { vak, model } = await overHttp(
      () =>
        model.requests.length === 1
          ? { text: "Lost words", ...call("step", { n: 12345 }), quirks }
          : { text: "Whole." },
      { tools: [testTool("step", () => `${++runs}`)] },
    );

    expect(texts(await vak.settled(await vak.ask("Go")))).toEqual(["Go", "Whole."]);
    expect(runs).toBe(0);
  },
);

test("two calls that share an index both run", async () => {
  const calls = [1, 2].map((n) => ({ name: "step", args: { n } }));
  const { vak } = await overHttp(
    (request) =>
      results(request).length === 0
        ? { calls, quirks: { index: "same" } }
        : { text: results(request).map(({ text }) => text).join() },
    { tools: [testTool("step", (n) => `ran ${n}`)] },
  );

  expect(texts(await vak.settled(await vak.ask("Go"))).at(-1)).toBe("ran 1,ran 2");
});

test("reasoning tags split across chunks are never shown, and a tag in code stays", async () => {
  async function* text() {
    yield* ["<thi", "nk>secret</th", "ink>Use:\n```\n<think>\n```"];
  }
  const { vak } = await overHttp(() => ({ text: text() }));

  expect(texts(await vak.settled(await vak.ask("Go"))).at(-1)).toBe("Use:\n```\n<think>\n```");
});

test.each([null, { input: 0, output: 0 }])("usage of %o becomes a labelled estimate", async (usage) => {
  const vak = await startVak({ script: () => ({ text: "Hello.", usage }) });
  const { spend } = await vak.settled(await vak.ask("Hi"));

  expect(spend.estimated).toBe(true);
  expect(spend.tokens).toBeGreaterThan(500);
});

test.each([429, 529])(
  "on %i Vak waits as told, shows the attempt and the next retry, then takes the next model",
  async (status) => {
    const times: number[] = [];
    const vak = await startVak({
      settings: scripted("first", "second"),
      script: delegating(({ model }) => {
        times.push(Date.now());
        return model === "first"
          ? { error: { status, message: "Slow down", retryAfter: 0.4 } }
          : { text: "From the second." };
      }),
    });
    const id = await vak.ask("Go");
    const { tasks: [task] } = await vak.until(id, {
      tasks: [{ state: "working", attempt: 2, retry: { cause: expect.any(String) } }],
    });

    expect(texts(await vak.settled(id)).at(-1)).toBe("From the second.");
    expect(vak.requests.filter(isTask).map(({ model }) => model)).toEqual(["first", "first", "second"]);
    expect(times[1]).toBeGreaterThanOrEqual(Date.parse(task.retry.at));
    expect(Date.parse(task.retry.at) - times[0]).toBeGreaterThanOrEqual(400);
  },
);

test("a retry's timer survives a restart", async () => {
  const vak = await startVak({ script: () => ({ error: { status: 429, message: "Wait", retryAfter: 1 } }) });
  const id = await vak.ask("Go");
  const { retry } = await vak.until(id, { attempt: 2 });
  await vak.close();

  const again = await startVak({ script: () => ({ text: String(Date.now()) }), home: vak.home });

  expect(Number(texts(await again.settled(id)).at(-1))).toBeGreaterThanOrEqual(Date.parse(retry.at));
});

test.each([
  [401, "Incorrect API key provided", /key/i],
  [
    429,
    "You exceeded your current quota, please check your plan and billing details. insufficient_quota",
    /credit|quota|billing/i,
  ],
  [400, "Your credit balance is too low to access the API", /credit|quota|billing/i],
])(
  "a %i about the key or the bill stops at once with one notice, and Retry goes on",
  async (status, message, cause) => {
    let broken = true;
    const vak = await startVak({
      settings: scripted("first", "second"),
      script: delegating(() => broken ? { error: { status, message } } : { text: "Mended." }),
    });
    const id = await vak.ask("Go");
    const { messages, tasks: [task] } = await vak.settled(id);

    expect(task.state).toBe("failed");
    expect(vak.requests.filter(isTask)).toHaveLength(1);
    expect(messages.filter(({ kind }) => kind === "notice")).toMatchObject([{
      text: expect.stringMatching(cause),
    }]);

    broken = false;
    await vak.post(`/api/tasks/${task.id}/retry`);
    expect(texts(await vak.settled(id)).at(-1)).toBe("Mended.");
  },
);

test("a task keeps the ladder that it started with", async () => {
  const vak = await startVak({ script: delegating(never), settings: scripted("old") });
  const id = await vak.ask("Go");
  await vak.until(id, { state: "idle", tasks: [{ state: "working" }] });
  await vak.close();

  const again = await startVak({
    script: ({ model }) => ({ text: model }),
    settings: scripted("new"),
    home: vak.home,
  });
  await again.settled(id);
  await again.say(id, "And you?");

  expect(texts(await again.settled(id)).slice(-3)).toEqual(["old", "And you?", "new"]);
});

test("signed thinking is still accepted after a question, a restart and a switch of model", async () => {
  const model = await serveModel(delegating((request) => {
    const done = results(request).length;
    if (done === 2 && request.model === "claude-sonnet-4-5") {
      return { error: { status: 529, message: "Overloaded", retryAfter: 0 } };
    }
    return {
      thinking: `Thought ${done}`,
      ...[call("ask_person", { question: "Well?" }), call("list_files")][done] ?? { text: "Accepted." },
    };
  }));
  const home = temporaryFolder();
  const vak = await startVak({ home });
  for (const name of ["claude-haiku-4-5", "claude-sonnet-4-5"]) {
    await vak.post("/api/models", {
      provider: "anthropic",
      model: name,
      url: model.url.replace(/\/v1$/, ""),
      key: "sk-test",
    });
  }
  const id = await vak.ask("Go");
  const { decisions: [decision] } = await vak.until(id, { state: "idle", tasks: [{ state: "waiting" }] });
  await vak.close();

  const again = await startVak({ home });
  await again.post(`/api/decisions/${decision.id}`, { fingerprint: decision.fingerprint, answer: "Yes" });

  expect(texts(await again.settled(id)).at(-1)).toBe("Accepted.");
  const asked = model.requests.filter(isTask);
  expect(JSON.stringify(asked[1].body.messages)).toContain('"signature"');
  expect(asked.at(-1).model).toBe("claude-haiku-4-5");
});

test("a model that repeats a failing call with small changes is stopped, and the person is told why", async () => {
  const vak = await startVak({
    script: delegating((request) => {
      const turn = results(request).length;
      return turn % 2 === 0 ? call("read_file", { path: `missing-${turn}.txt` }) : call("list_files");
    }),
  });
  const conversation = await vak.settled(await vak.ask("Go"));

  expect(conversation.tasks[0].state).toBe("failed");
  expect(texts(conversation).at(-1)).toMatch(/same step failed 5 times.*missing-10.txt does not exist/);
});

test("a reply that loops without failing still ends", async () => {
  const vak = await startVak({ script: () => call("list_files") });

  expect(await vak.settled(await vak.ask("Go"))).toMatchObject({
    state: "failed",
    problem: { kind: "stuck" },
  });
  expect(vak.requests).toHaveLength(50);
});

test("a server that reads far less than was sent is reported once, with the fix", async () => {
  const vak = await startVak({ script: () => ({ text: "Hm.", usage: { input: 2048, output: 2 } }) });
  const id = await vak.ask("word ".repeat(8000));
  await vak.settled(id);
  await vak.say(id, "Again");

  const notices = (await vak.settled(id)).messages.filter(({ kind }) => kind === "notice");
  expect(notices).toMatchObject([{ text: expect.stringMatching(/truncates.*2048.*OLLAMA_CONTEXT_LENGTH/) }]);
});

test("an empty answer is retried, except right after a task was started", async () => {
  let empties = 0;
  const vak = await startVak({
    script: (request) => {
      if (isTask(request)) return empties++ === 0 ? {} : { text: "Done." };
      return lastText(request).startsWith("Started")
        ? {}
        : call("start_task", { title: "Job", instruction: "Do it" });
    },
  });
  const conversation = await vak.settled(await vak.ask("Go"));

  expect(conversation.state).toBe("idle");
  expect(texts(conversation)).toEqual(["Go", "Done."]);
});
