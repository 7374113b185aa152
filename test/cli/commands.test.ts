import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { findProgram, launch, serveModel, serveSite, serveVak } from "../support/process.ts";
import { allText, call, delegating, doing, gate, results } from "../support/scripts.ts";
import { decide, openShop } from "../support/shop.ts";
import { temporaryFolder } from "../support/vak.ts";

const run = (args: string[], variables: object) => launch(args, variables).ended;

test.each(["with", "without"])(
  "%s a server, ask waits for its task and prints the result, and tasks lists it",
  async (server) => {
    const model = await serveModel(
      delegating((request) => ({ text: `It says ${/plums/.exec(allText(request))}.\x1b]0;title\x07` })),
    );
    const variables = { VAK_HOME: temporaryFolder(), ...model.variables };
    const file = `${temporaryFolder()}/list.txt`;
    writeFileSync(file, "plums");
    if (server === "with") await serveVak(variables);

    const asked = await run(["ask", "What is in it?", "--file", file], variables);
    const json = await run(["ask", "Again", "--json"], variables);

    expect(asked).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("It says plums."),
      stderr: expect.stringContaining("The job: Complete"),
    });
    expect(asked.stdout).not.toContain("\x1b");
    expect(JSON.parse(json.stdout)).toMatchObject({
      tasks: [{ state: "complete" }],
      results: [{ kind: "document" }],
    });
    expect((await run(["tasks"], variables)).stdout.match(/t_\w+ +The job +\(Complete\)/g)).toHaveLength(2);
  },
);

test("two asks at once, with no server, both get their answers", async () => {
  const slow = gate();
  const model = await serveModel(async (request) =>
    allText(request).includes("slow")
      ? (await slow.pass(), { text: "Slow." })
      : (await slow.reached, { text: "Quick." })
  );
  const variables = { VAK_HOME: temporaryFolder(), ...model.variables };
  const quick = run(["ask", "quick"], variables);
  await expect.poll(() => model.requests.length).toBe(1);
  const other = run(["ask", "slow"], variables);

  expect(await quick).toMatchObject({ code: 0, stdout: "Quick.\n" });
  slow.open();
  expect(await other).toMatchObject({ code: 0, stdout: "Slow.\n" });
});

test("a question that nobody can answer ends ask with its own exit code, and stays open", async () => {
  const model = await serveModel(
    delegating((request) =>
      results(request).length > 0 ? { text: "Done." } : call("ask_person", { question: "Which day?" })
    ),
  );
  const variables = { VAK_HOME: temporaryFolder(), ...model.variables };

  expect(await run(["ask", "Book it"], variables)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("Which day?"),
  });
  expect((await run(["tasks"], variables)).stdout).toContain("Waiting for you");
});

test("a wrong key is named, never printed, and loses nothing", async () => {
  const model = await serveModel(() => ({ text: "Hello." }), { key: "sk-right-0123456789" });
  const variables = { VAK_HOME: temporaryFolder(), ...model.variables, VAK_MODEL_KEY: "sk-wrong-0123456789" };

  const { code, stderr } = await run(["ask", "Keep this"], variables);

  expect([code, /key/.test(stderr), stderr.includes("sk-wrong")]).toEqual([1, true, false]);
  expect((await (await serveVak(variables)).get("/api/conversations")).items).toMatchObject([{
    title: "Keep this",
  }]);
});

test.each([
  [["frobnicate"], {}, 2, /no command "frobnicate"/],
  [["serve", "--prot", "1"], {}, 2, /--prot/],
  [["serve", "--port", "many"], {}, 2, /--port takes a number/],
  [["ask"], {}, 2, /message is empty/],
  [["ask", "Hi", "--file", "missing.txt"], {}, 2, /Cannot read missing.txt/],
  [["ask", "Hi"], {}, 1, /message is saved.*Connect a model/],
  [["ask", "Hi"], { VAK_MODEL: "llama3" }, 2, /provider\/model.*VAK_MODEL_URL/],
  [["ask", "Hi"], { VAK_MODEL: "nowhere/model" }, 1, /nowhere/],
  [["serve"], { VAK_MODEL: "m", VAK_MODEL_URL: "localhost:11434" }, 2, /VAK_MODEL_URL: .*http:/],
  [["serve"], { VAK_ALLOW_HOSTS: "nas.local" }, 2, /VAK_ALLOW_HOSTS: .*port/],
  [["serve"], { VAK_HOME: "/dev/null/home" }, 1, /cannot write to \/dev\/null\/home/],
])("vak %j with %j names the cause", async (args, variables, code, cause) => {
  const ended = await run(args, { VAK_HOME: temporaryFolder(), ...variables });

  expect(ended).toMatchObject({ code, stderr: expect.stringMatching(cause) });
  expect(ended.stderr).not.toMatch(/\n\s+at /);
});

test("a port in use is named, with the way out", async () => {
  const { port } = serveSite(() => new Response());

  expect(await run(["serve", "--port", String(port)], { VAK_HOME: temporaryFolder() }))
    .toMatchObject({
      code: 1,
      stderr: expect.stringMatching(new RegExp(`Port ${port} is already in use.*--port`)),
    });
});

test("a second instance on the same home exits with a clear message, and a bare vak gives a link to the first", async () => {
  const variables = { VAK_HOME: temporaryFolder() };
  const first = await serveVak(variables);

  expect(await run(["serve", "--port", "0"], variables)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Another Vak is already using"),
  });
  const { code, stdout } = await run([], variables);

  expect([code, stdout]).toEqual([0, expect.stringContaining("already running")]);
  expect((await fetch(/http\S+link=\S+/.exec(stdout)[0], { redirect: "manual" })).status).toBe(303);
  expect((await fetch(`${first.url}/healthz`)).status).toBe(200);
});

const script = process.platform === "linux" && findProgram("script");

/** `vak ask` at a terminal, with a task that wants to send an order once `thinking` opens. */
async function askAtTerminal(withServer: boolean) {
  const [shop, thinking] = [openShop(), gate()];
  const order = doing([shop.post("lamp")]);
  const model = await serveModel((request) => thinking.pass().then(() => order(request)));
  const variables = { VAK_HOME: temporaryFolder(), VAK_ALLOW_HOSTS: shop.host, ...model.variables };
  const server = withServer ? await serveVak(variables) : undefined;
  const { PATH, HOME } = process.env;
  const child = spawn(script, ["-qec", "exec node cli/launcher.js ask Order", "/dev/null"], {
    env: { PATH, HOME, ...variables },
  });
  let screen = "";
  child.stdout.on("data", (chunk) => screen += chunk);
  const ended = new Promise((done) => child.on("close", done));
  onTestFinished(async () => void (child.kill(), await ended));
  await thinking.reached;
  const shows = (text: string) => expect.poll(() => screen).toContain(text);
  return { shop, thinking, server, ended, shows, type: (keys: string) => child.stdin.write(keys) };
}

test.skipIf(!script)("what is typed before a card appears does not answer it", async () => {
  const { shop, thinking, ended, shows, type } = await askAtTerminal(false);
  type("approve\n");
  await shows("approve");
  thinking.open();
  await shows("Cost: Not known to Vak. Check the content for any order or payment.");
  await sleep(600);

  type("deny\n");

  expect([await ended, shop.bodies()]).toEqual([1, []]);
});

test.skipIf(!script).each([[true, "Answer this at http", 0], [false, "Run vak to answer this", 3]])(
  "Ctrl-D at a card says where to answer it (with a server: %s)",
  async (withServer, hint, code) => {
    const { thinking, server, ended, shows, type } = await askAtTerminal(withServer);
    thinking.open();
    await shows("Answers:");

    type("\x04");

    await shows(hint);
    if (server) await decide(server, "approval", "approve");
    expect(await ended).toBe(code);
  },
);
