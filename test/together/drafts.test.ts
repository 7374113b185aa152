import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { promisedFiles } from "../../machines/wording.ts";
import { findProgram } from "../support/process.ts";
import { brief, call, delegating, isChild, results, turns, withChildren } from "../support/scripts.ts";
import { startVak } from "../support/vak.ts";

const sh = (command) => call("run_command", { command });
const write = (path, content) => call("write_file", { path, content });
const DONE = { text: "Done." };

/** One helper takes these turns in a workspace that the `setUp` command fills. */
async function helped(setUp, terms, ...steps) {
  const vak = await startVak({
    script: withChildren(
      { A: turns(...steps) },
      delegating(turns(call("delegate", { briefs: [brief("A", terms)] }), { text: "Together." })),
    ),
  });
  vak.putFile("about.txt", "");
  const run = (command) =>
    execFileSync("bash", ["-ec", command], { cwd: `${vak.home}/files`, encoding: "utf8", stdio: "pipe" });
  run(setUp);
  const id = await vak.ask("Go");
  await expect.poll(async () => (await vak.read(id)).results, { timeout: 30_000 }).toHaveLength(1);
  const { tasks: [task], messages } = await vak.settled(id);
  const { result } = messages.find(({ result }) => result);
  const told = results(vak.requests.findLast(isChild)).map(({ text }) => text);
  const apply = () => vak.request("POST", `/api/results/${task.result.id}/apply`, { revision: 1 });
  return { vak, run, result, told, apply, missing: result.missing.join() };
}

const hasOverlays = findProgram("bwrap") &&
  execFileSync("bwrap", ["--help"], { encoding: "utf8" }).includes("--tmp-overlay");

describe.skipIf(!findProgram("bwrap"))("a draft", () => {
  test.for([
    ["mine", "rm mine/shared; mkdir mine/shared; echo x > mine/shared/new.txt", "mine/shared"],
    ["mine", "ln -sfn .. mine/shared", "mine/shared"],
    ["mine", "cd mine; mv a.md b.md; ln -s b.md a.md", "mine/a.md"],
    ["mine/a.md", "ln -sf ../about.txt mine/a.md", "mine/a.md"],
  ])("with a changed link is not accepted (%#)", async ([path, command, link]) => {
    const setUp = "mkdir mine other; echo a > mine/a.md; ln -s ../other mine/shared";
    const { run, missing } = await helped(setUp, { paths: [path] }, sh(command), DONE);

    expect(missing).toContain(`Put back as it was: ${link}.`);
    expect(run("find mine other -type f")).toBe("mine/a.md\n");
  });

  test("is checked without what would not be delivered", async () => {
    const { missing } = await helped(
      "mkdir r; touch r/run.sh",
      { paths: ["r"], check: "test -e r/node_modules/pad || test -x r/run.sh || test -d r/empty" },
      sh("mkdir -p r/empty r/node_modules; touch r/node_modules/pad; chmod +x r/run.sh"),
      DONE,
    );
    expect(missing).toMatch(/check failed.*never delivered: r\/node_modules/);
  });

  test("keeps nothing that a failed check wrote", async () => {
    const { result } = await helped(
      "git init -q r; echo old > r/a.txt",
      { paths: ["r"], check: "date > r/out.txt; grep good r/a.txt" },
      ...[write("r/a.txt", "bad"), DONE, write("r/a.txt", "good"), DONE],
    );
    expect(result.change.files.map(({ path }) => path)).toEqual(["r/a.txt"]);
  });

  test.skipIf(!hasOverlays).for(["r/src", "r"])("of %s has a check that may write caches", async (path) => {
    const { run, missing, told } = await helped(
      "git init -q r; cd r; mkdir src dist node_modules; echo old | tee dist/a node_modules/a > stamp",
      {
        paths: [path],
        check:
          "cd r && grep old node_modules/a && echo new | tee dist/a node_modules/a stamp && ! touch .git/a",
      },
      sh("echo planted > r/node_modules/a"),
      DONE,
    );
    expect(told[0]).toContain("Exit code 0");
    expect(missing).toBe("");
    expect(run("cd r; cat dist/a node_modules/a stamp")).toBe("old\nold\nold\n");
  });

  test("with no paths reads the workspace and changes nothing", async () => {
    const terms = { check: "grep old a.txt" };
    const { run, missing } = await helped("echo old > a.txt", terms, sh("echo new | tee a.txt b.txt"), DONE);
    expect(missing).toBe("");
    expect(run("cat *.txt")).toBe("old\n");
  });

  test("beside thousands of files runs commands and is checked", { timeout: 40_000 }, async () => {
    const { run, missing } = await helped(
      "mkdir notes; cd notes; seq -f %g.md 3100 | xargs touch",
      { paths: ["notes/index.md"], check: "grep 3100.md notes/index.md && test ! -s notes/1.md" },
      sh("cd notes; ls > index.md; echo planted > 1.md"),
      DONE,
    );
    expect(missing).toBe("");
    expect(run("wc -l < notes/index.md; cat notes/1.md").trim()).toBe("3101");
  });

  test("beside thousands of folders says why it cannot be checked", async () => {
    const terms = { paths: ["index.md"], check: "true" };
    const { missing } = await helped("seq 2100 | xargs mkdir", terms, write("index.md", "x"), DONE);
    expect(missing).toContain("over 2,000 folders");
  });

  test("shows in a listing and a search of the folder above", async () => {
    const { told } = await helped(
      "mkdir -p r/src; echo cake | tee r/src/old.txt > r/other.txt",
      { paths: ["r/src", "r/new/b.txt"] },
      sh("cd r; mv src/old.txt src/a.txt; echo cake > new/b.txt"),
      ...[call("list_files", { path: "r" }), call("search_files", { query: "cake" }), DONE],
    );
    expect(told[1].match(/^r\/.*/gm)).toEqual([
      "r/new/",
      "r/new/b.txt",
      "r/other.txt",
      "r/src/",
      "r/src/a.txt",
    ]);
    expect(told[2].match(/^r\/[^:]*/gm).sort()).toEqual(["r/new/b.txt", "r/other.txt", "r/src/a.txt"]);
  });

  test("may delete a file that its brief names, and name others from the repository's root", async () => {
    const { missing } = await helped(
      "git init -q r; cd r; mkdir src test; touch src/legacy.js src/add.js test/add.test.js",
      { paths: ["r/src"], output: "r/src/legacy.js" },
      sh("cd r/src; rm legacy.js; echo + > add.js"),
      { text: "I updated add.js and test/add.test.js passes." },
    );
    expect(missing).toBe("");
  });

  test("becomes a patch from which git makes the same files", async () => {
    const edits = "rm gone empty; touch __init__.py 'my file'; echo hi | tee run.sh 'a\"é b' >> old.sh; " +
      "chmod +x *.sh; seq 5000 9000 > long; printf x >> long; printf y > 'two words'";
    const { vak, run, result } = await helped(
      "git init -q r; cd r; echo a | tee gone 'two words' > old.sh; touch empty; seq 4000 > long; cp -r . ../expected",
      { paths: ["r"] },
      sh(`cd r; ${edits}`),
      DONE,
    );
    vak.putFile("change.patch", result.change.diff);
    run(`(cd expected; ${edits}); cd r; git apply -p2 ../change.patch`);
    const tree = (folder) => run(`cd ${folder}; git add .; git ls-files --stage`);
    expect(tree("r")).toBe(tree("expected"));
  });

  test.for(["printf '\\0' > new.bin", "rm old.bin", "seq 100000 > long"])(
    "becomes a patch that git refuses after %s",
    async (command) => {
      const setUp = "git init -q r; printf '\\0' > r/old.bin";
      const { vak, run, result } = await helped(
        setUp,
        { paths: ["r"] },
        sh(`cd r; echo a > a; ${command}`),
        DONE,
      );
      vak.putFile("change.patch", result.change.diff);
      expect(() => run("cd r; git apply -p2 ../change.patch")).toThrow(/binary patch/);
    },
  );
});

test("a change is not applied through a link", async () => {
  const { run, apply } = await helped(
    "git init -q r; mkdir other",
    { paths: ["r"] },
    write("r/new/a.md", "a"),
    DONE,
  );
  run("ln -s ../other r/new");

  expect(await (await apply()).text()).toContain("r/new is a link");
  expect(run("ls other")).toBe("");
});

test.for([
  ["Delete r/legacy.js and report", "Done.", ["r"], []],
  ["A fix that makes test/add.test.js pass", "I updated add.js so that test/add.test.js passes.", ["r"], [
    "add.js",
  ]],
  ["A report", "The bug is an off-by-one; see legacy.js.", [], []],
  ["A report", "legacy.js was created in May. The totals are saved to out.json.", [], []],
  ["A report", "I wrote menu.md.", [], ["menu.md"]],
  ["A report", "I read a.md and created b.md and c.md. I saved the rest to d.md.", ["r"], [
    "b.md",
    "c.md",
    "d.md",
  ]],
  ["A report", "`menu.md` has been written.", ["r"], ["menu.md"]],
  ["Three courses in menu.md", "Done.", ["party/menu.md"], ["menu.md"]],
  ["Write menu.md from guests.csv", "Done.", ["party"], ["menu.md"]],
])("the output “%s” and the closing “%s” promise the right files", ([output, closing, paths, files]) => {
  expect(promisedFiles(output, closing, { paths, depth: 0 })).toEqual(files);
});
