import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, statSync, truncateSync } from "node:fs";
import { Effect, Layer } from "effect";
import { describe, expect, test } from "vitest";
import { Sandbox } from "../../connectors/tools/commands/sandbox.ts";
import { findProgram, serveModel, serveVak } from "../support/process.ts";
import { doing, isTask, results } from "../support/scripts.ts";
import { decide, decisions, openShop } from "../support/shop.ts";
import { putFile, startVak, temporaryFolder } from "../support/vak.ts";

const running = (command: string, more = {}) => ({ name: "run_command", args: { command, ...more } });
const read = (home: string, path: string) => readFileSync(`${home}/files/${path}`, "utf8");
const isAlive = (marker: string) =>
  execFileSync("ps", ["-A", "-o", "args"], { encoding: "utf8" }).split("\n").includes(marker);

async function run(steps, prepare = (_vak) => {}) {
  const vak = await startVak({ script: doing(steps) });
  prepare(vak);
  const { tasks: [task] } = await vak.settled(await vak.ask("Go"));
  return { vak, task, outputs: results(vak.requests.findLast(isTask)).map(({ text }) => text) };
}

describe.skipIf(!findProgram("bwrap"))("in the sandbox", () => {
  test("a command needs no approval, and what it writes is listed", async () => {
    const { vak, task, outputs } = await run([
      running("sort list.txt | tee sorted.txt; node -p 6*7; echo oops >&2; exit 3"),
    ], (vak) => vak.putFile("list.txt", "b\na\n"));

    expect(outputs[0]).toMatch(/^Exit code 3.\na\nb\n/);
    expect(outputs[0].split("\n")).toEqual(expect.arrayContaining(["42", "oops"]));
    expect(await vak.get(`/api/tasks/${task.id}/details`)).toMatchObject({
      sources: [{ kind: "written", address: "sorted.txt" }],
      changes: [],
    });
  });

  test("localhost is its own loopback", async () => {
    const { outputs } = await run([
      running(`node -e 'dns.lookup("localhost", (error, found) => console.log(found))'`),
    ]);
    expect(outputs[0]).toContain("127.0.0.1");
  });

  test("it sees no network, no secret, none of Vak's data and nothing of the person's outside the workspace", async () => {
    const [shop, outside] = [openShop(), temporaryFolder()];
    const model = await serveModel(doing([
      running(`echo hello > /dev/tcp/127.0.0.1/${shop.port}`),
      running("env; cat /proc/*/environ"),
      running(`ls -A ..; ls ${outside}; touch ../beside; touch /usr/planted`),
    ]));
    const vak = await serveVak({
      VAK_HOME: temporaryFolder(),
      VAK_MODEL_KEY: "sk-private",
      VAK_ALLOW_HOSTS: shop.host,
      ...model.variables,
    });
    await vak.settled(await vak.ask("Go"));

    const [network, environment, disk] = results(model.requests.findLast(isTask)).map(({ text }) => text);
    expect([network, shop.received]).toEqual([expect.stringMatching(/refused|unreachable/i), []]);
    expect(environment).not.toMatch(/VAK_|sk-private/);
    expect(disk.split("\n")).toEqual(
      expect.arrayContaining(["files", expect.stringContaining("No such file")]),
    );
    expect([disk.includes("data"), disk.match(/Read-only file system/g).length]).toEqual([false, 2]);
  });

  test(".git, a file too large to keep, and whatever lies outside `folder` are read-only", async () => {
    const paths = [".git/config", "project/.git/HEAD", "project/film.bin", "notes.txt"];
    const { vak, outputs } = await run([
      running("rm -rf .git project/.git project/film.bin"),
      running("echo x > ../notes.txt; echo y > made.txt", { folder: "project" }),
    ], (vak) => {
      for (const path of paths) vak.putFile(path, "kept");
      truncateSync(`${vak.home}/files/project/film.bin`, 51 * 2 ** 20);
    });

    expect(paths.map((path) => read(vak.home, path).slice(0, 4))).toEqual(paths.map(() => "kept"));
    expect([read(vak.home, "project/made.txt"), outputs[1]]).toEqual([
      "y\n",
      expect.stringContaining("Read-only"),
    ]);
  });

  test("time and output are limited", async () => {
    const { outputs } = await run([running("echo begun; sleep 60", { seconds: 1 }), running("yes")]);

    expect(outputs).toEqual([
      expect.stringMatching(/time limit of 1 seconds.\nbegun/),
      expect.stringContaining("after 5 MB of output"),
    ]);
  });

  test("Stop ends the whole process tree, and what it had deleted can be put back", async () => {
    const vak = await startVak({
      script: doing([running("rm notes.txt; setsid nohup sleep 4321 & sleep 4322")]),
    });
    vak.putFile("notes.txt", "mine");
    const id = await vak.ask("Go");
    await expect.poll(() => isAlive("sleep 4321") && isAlive("sleep 4322")).toBe(true);
    const [task] = (await vak.read(id)).tasks;

    await vak.post(`/api/tasks/${task.id}/stop`);

    await expect.poll(() => isAlive("sleep 4321") || isAlive("sleep 4322")).toBe(false);
    await expect.poll(async () => (await vak.post(`/api/tasks/${task.id}/undo`)).changes).toMatchObject([{
      undone: true,
    }]);
    expect(read(vak.home, "notes.txt")).toBe("mine");
  });

  test("whatever commands and writes replaced or deleted can be undone, and undoing loses nothing either", async () => {
    const { vak, task } = await run([
      running("echo 1 > a.txt; rm -r docs; touch same.txt"),
      running("echo 2 >> a.txt; mv tool.sh moved.sh"),
      { name: "write_file", args: { path: "b.txt", content: "new" } },
    ], (vak) => {
      for (const path of ["a.txt", "b.txt", "same.txt", "tool.sh", "docs/deep/c d.txt"]) {
        vak.putFile(path, `old ${path}`);
      }
      chmodSync(`${vak.home}/files/tool.sh`, 0o750);
    });
    vak.putFile("b.txt", "my later edit");

    expect((await vak.post(`/api/tasks/${task.id}/undo`, { path: "a.txt" })).changes).toEqual([
      { path: "a.txt", kind: "replaced", undone: true },
      { path: "b.txt", kind: "replaced", undone: false },
      { path: "docs/deep/c d.txt", kind: "deleted", undone: false },
      { path: "tool.sh", kind: "deleted", undone: false },
    ]);
    await vak.post(`/api/tasks/${task.id}/undo`);

    for (const path of ["a.txt", "b.txt", "tool.sh", "docs/deep/c d.txt"]) {
      expect(read(vak.home, path)).toBe(`old ${path}`);
    }
    expect([statSync(`${vak.home}/files/tool.sh`).mode & 0o777, read(vak.home, `undone/${task.id}/b.txt`)])
      .toEqual([0o750, "my later edit"]);
  });

  test("kill -9 ends a command, which is not run again, and its changes can still be undone", async () => {
    const model = await serveModel(doing([running("echo effect >> log.txt; sleep 4323")]));
    const variables = { VAK_HOME: temporaryFolder(), ...model.variables };
    putFile(variables.VAK_HOME, "log.txt", "start\n");
    const vak = await serveVak(variables);
    await vak.ask("Go");
    await expect.poll(() => isAlive("sleep 4323")).toBe(true);

    await vak.kill();
    const again = await serveVak(variables);

    const [doubt] = await decisions(again, "uncertain");
    expect([doubt.content, isAlive("sleep 4323"), read(variables.VAK_HOME, "log.txt")]).toEqual([
      expect.stringContaining("echo effect"),
      false,
      "start\neffect\n",
    ]);
    await again.post(`/api/tasks/${doubt.taskId}/undo`);
    expect(read(variables.VAK_HOME, "log.txt")).toBe("start\n");
  });
});

test("with no sandbox each command needs an approval that says why, and Stop still ends its processes", async () => {
  const layer = Layer.succeed(Sandbox, Effect.succeed({ missing: "bubblewrap is not installed" }));
  const vak = await startVak({ layer, script: doing([running("touch ran; sleep 4324 & sleep 4325")]) });
  await vak.ask("Go");
  await decisions(vak, "approval");
  expect(existsSync(`${vak.home}/files/ran`)).toBe(false);

  const card = await decide(vak, "approval", "approve");
  await expect.poll(() => isAlive("sleep 4324")).toBe(true);
  await vak.post(`/api/tasks/${card.taskId}/stop`);

  expect(card).toMatchObject({
    content: "touch ran; sleep 4324 & sleep 4325",
    reason: expect.stringContaining("bubblewrap is not installed"),
  });
  await expect.poll(() => isAlive("sleep 4324") || isAlive("sleep 4325")).toBe(false);
});

test("text is never written over a document that is not text", async () => {
  const { vak, outputs } = await run([{
    name: "write_file",
    args: { path: "lease.PDF", content: "A summary" },
  }], (vak) => vak.putFile("lease.PDF", "%PDF"));

  expect([read(vak.home, "lease.PDF"), outputs[0]]).toEqual([
    "%PDF",
    expect.stringContaining("not a text format"),
  ]);
});
