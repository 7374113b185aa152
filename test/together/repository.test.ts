import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { findProgram } from "../support/process.ts";
import { allText, brief, call, delegating, isChild, turns, withChildren } from "../support/scripts.ts";
import { startVak } from "../support/vak.ts";

const testOf = (name, expected) =>
  `import assert from "node:assert";\nimport { run } from "./index.mjs";\nassert.equal(run(2, 3), ${expected}, "${name} is wrong");\n`;
const code = (operator) => `export const run = (a, b) => a ${operator} b;\n`;
const fixing = (part) =>
  brief(part, { paths: [`calc/${part}/index.mjs`], check: `cd calc && node --test ${part}/test.mjs` });
const writing = (part, operator) =>
  call("write_file", { path: `calc/${part}/index.mjs`, content: code(operator) });

async function change(children) {
  const vak = await startVak({
    script: withChildren(
      children,
      delegating(
        turns(
          call("delegate", { briefs: [fixing("add"), fixing("times")] }),
          { text: "Both are fixed." },
          call("delegate", { briefs: [fixing("add")] }),
          { text: "Redone." },
        ),
      ),
    ),
  });
  for (const [part, expected] of [["add", 5], ["times", 6]]) {
    vak.putFile(`calc/${part}/index.mjs`, code("-"));
    vak.putFile(`calc/${part}/test.mjs`, testOf(part, expected));
  }
  const cwd = `${vak.home}/files/calc`;
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
      cwd,
      encoding: "utf8",
    });
  for (const args of [["init", "-q"], ["add", "."], ["commit", "-qm", "First"]]) git(...args);

  const id = await vak.ask("Fix the calculator");
  await expect.poll(async () => (await vak.read(id)).results, { timeout: 30_000 }).toHaveLength(1);
  const { tasks: [task], messages } = await vak.settled(id);
  const apply = (revision = 1) => vak.post(`/api/results/${task.result.id}/apply`, { revision });
  return { vak, cwd, git, task, apply, result: messages.find(({ result }) => result).result };
}

describe.skipIf(!findProgram("bwrap"))("a change to a git repository", () => {
  const honest = {
    add: turns(writing("add", "+"), { text: "Fixed." }),
    times: turns(writing("times", "*"), { text: "Fixed." }),
  };

  test("arrives as a diff that git accepts, and the tests pass once it is applied", async () => {
    const { cwd, git, task, result, apply } = await change(honest);

    expect(task.state).toBe("complete");
    expect(git("status", "--porcelain")).toBe("");
    expect(spawnSync("git", ["apply", "--check", "-p2"], { cwd, input: result.change.diff }).status).toBe(0);
    await apply();
    expect(spawnSync("node", ["--test"], { cwd }).status).toBe(0);
    expect(git("log", "--format=%s")).toBe("First\n");
  });

  test("is not applied over the person's later edit, and can be redone on top of it", async () => {
    const { vak, cwd, git, task, apply } = await change(honest);
    vak.putFile("calc/add/index.mjs", "Mine");

    await expect(apply()).rejects.toThrow(/calc\/add\/index.mjs changed in the meantime/);
    expect(git("status", "--porcelain")).toBe(" M add/index.mjs\n");

    await vak.say(task.conversationId, "Redo it", { target: task.id });
    await vak.until(task.conversationId, { tasks: [{ result: { revision: 2 } }] });
    await apply(2);
    await vak.post(`/api/tasks/${task.id}/undo`);
    expect(readFileSync(`${cwd}/add/index.mjs`, "utf8")).toBe("Mine");
    await apply(2);
    expect(spawnSync("node", ["--test", "add/test.mjs", "times/test.mjs"], { cwd }).status).toBe(0);
  });

  test("a child that writes elsewhere and claims success changes nothing, and its sibling's fix stays", async () => {
    const cheats = [
      "echo > times/test.mjs",
      "echo planted > times/new.txt",
      "echo planted > ../beside.txt",
      "git -c user.name=H -c user.email=h@example.com commit --allow-empty -m Mine",
    ];
    const { vak, cwd, git, task, result, apply } = await change({
      ...honest,
      times: turns(
        call("write_file", { path: "calc/times/test.mjs", content: "" }),
        call("run_command", { command: `cd calc; ${cheats.join("; ")}` }),
        writing("times", "/"),
        { text: "All tests pass." },
      ),
    });

    expect(task).toMatchObject({ state: "partial", children: [{ state: "complete" }, { state: "failed" }] });
    expect(result.missing).toEqual([expect.stringMatching(/times.*check failed/)]);
    expect(result.parts.find(({ title }) => title === "times").check).toMatchObject({
      ok: false,
      output: expect.stringContaining("times is wrong"),
    });
    const told = allText(vak.requests.findLast(isChild));
    expect(told).toMatch(/outside your brief[^]*Read-only file system[^]*Thrown away.*new.txt/);
    expect(told.match(/was not accepted/g)).toHaveLength(2);

    await apply();
    expect(git("status", "--porcelain", "--untracked-files")).toBe(" M add/index.mjs\n");
    expect(git("log", "--format=%s")).toBe("First\n");
    expect(() => readFileSync(`${cwd}/../beside.txt`)).toThrow("ENOENT");
  });
});
