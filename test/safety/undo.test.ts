import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync } from "node:fs";
import process from "node:process";
import { describe, expect, test } from "vitest";
import { findProgram } from "../support/process.ts";
import { doing, isTask, results } from "../support/scripts.ts";
import { startVak, temporaryFolder } from "../support/vak.ts";

const running = (command: string, more = {}) => ({ name: "run_command", args: { command, ...more } });
const writing = (path: string, content: string) => ({ name: "write_file", args: { path, content } });

/** A workspace that the shell lines in `setUp` fill, with a task begun on `steps`. */
async function begin(setUp: string, steps: object[]) {
  let script = doing(steps);
  const vak = await startVak({ script: (request) => script(request) });
  const files = `${vak.home}/files`;
  const shell = (lines: string) => execFileSync("bash", ["-c", lines], { cwd: files, encoding: "utf8" });
  shell(setUp);
  const conversation = await vak.ask("Go");
  const { tasks: [{ id }] } = await vak.until(conversation, { tasks: [{}] });
  return {
    vak,
    id,
    files,
    shell,
    ended: () => vak.settled(conversation),
    ask: (steps: object[]) => (script = doing(steps), vak.ask("Go")),
    read: (path: string) => readFileSync(`${files}/${path}`, "utf8").trim(),
    undo: () => vak.post(`/api/tasks/${id}/undo`),
    outputs: () => results(vak.requests.findLast(isTask)).map(({ text }) => text),
    changes: async () =>
      (await vak.get(`/api/tasks/${id}/details`)).changes.map(({ path, kind, undone }) =>
        `${path} ${undone ? "undone" : kind}`
      ),
  };
}

async function after(setUp: string, ...steps: (string | object)[]) {
  const task = await begin(setUp, steps.map((step) => typeof step === "string" ? running(step) : step));
  await task.ended();
  return task;
}

describe.skipIf(!findProgram("bwrap"))("undo", () => {
  test("it writes through no link, whether that took a file's place or a folder's", async () => {
    const { id, files, read, undo } = await after(
      "echo A > a.txt; echo B > b.txt; mkdir d; echo X > d/x",
      "ln -sf b.txt a.txt; mv d e; ln -s e d; echo new > e/x",
    );

    await undo();

    expect(["a.txt", "b.txt", "d/x", "e/x"].map(read)).toEqual(["A", "B", "X", "new"]);
    expect(["a.txt", "d"].map((path) => readlinkSync(`${files}/undone/${id}/${path}`))).toEqual([
      "b.txt",
      "e",
    ]);
  });

  test("it moves nothing out of the workspace when `undone` is a link", async () => {
    const outside = temporaryFolder();
    const { id, read, undo } = await after("echo A > a.txt", `echo new > a.txt; ln -s ${outside} undone`);

    await undo();

    expect([read("a.txt"), read(`2-undone/${id}/a.txt`), readdirSync(outside)]).toEqual(["A", "new", []]);
  });

  test("whatever is in the way is kept, of any kind or size, and overwrites nothing kept before", async () => {
    const { id, files, shell, read, undo } = await after(
      "mkdir d .GIT; echo X > d/x; echo G > .GIT/x; echo F > f; echo C > data.csv; echo Z > z.txt",
      "rm -r d f .GIT z.txt; echo file > d; mkdir f; echo inner > f/in; echo new > data.csv",
    );
    shell(`truncate -s 60000000 data.csv; mkdir -p undone/${id}; echo earlier > undone/${id}/d`);

    await undo();

    expect(["d/x", ".GIT/x", "f", "data.csv", "z.txt"].map(read)).toEqual(["X", "G", "F", "C", "Z"]);
    expect(["d", "2-d", "f/in"].map((path) => read(`undone/${id}/${path}`))).toEqual([
      "earlier",
      "file",
      "inner",
    ]);
    expect(statSync(`${files}/undone/${id}/data.csv`).size).toBe(60_000_000);
  });

  test("a file that cannot be put back is named, and holds up no other", async () => {
    const { vak, read, undo, changes } = await after("echo A > a.txt; echo Z > z.txt", "rm a.txt z.txt");
    const [{ blob, workspace_id }] = await vak.sql("SELECT * FROM file_versions WHERE path = 'a.txt'");
    rmSync(`${vak.home}/data/blobs/${workspace_id}/${blob.slice(0, 2)}/${blob}`);

    await expect(undo()).rejects.toThrow("409 a.txt (ENOENT) could not be put back");

    expect([read("z.txt"), await changes()]).toEqual(["Z", ["a.txt deleted", "z.txt undone"]]);
  });

  test("no name is lost to a command: each is either restored or out of its reach", async () => {
    const { shell, undo, outputs } = await after(
      String.raw`echo 1 > __proto__; echo 2 > $'n\nl'; mkdir -p old deep/$'d\xe9' twin
        echo 3 > old/$'caf\xe9'; echo 4 > deep/$'d\xe9'/in; echo 5 > twin/$'\xe9'; echo 6 > twin/$'\xef\xbf\xbd'`,
      "rm -rf ./*",
    );

    await undo();

    expect(shell("find . -type f -exec cat {} + | sort | xargs")).toBe("1 2 3 4 5 6\n");
    expect(outputs()[0]).toContain('The folder "old" is read-only');
  });

  test("an overwrite that keeps the size and the time is noticed, even within the second", async () => {
    const { read, undo } = await after(
      "sleep $(printf 0.%03d $((999 - 10#$(date +%3N)))); echo AAA > a.txt; touch -d 2020-01-01 a.txt",
      "echo BBB > a.txt; touch -d 2020-01-01 a.txt",
    );

    await undo();

    expect(read("a.txt")).toBe("AAA");
  });

  // Root can read everything.
  test.skipIf(process.getuid?.() === 0)("what a command made unreadable blocks no later one", async () => {
    const { shell, read, undo, changes, outputs } = await after(
      "echo A > a.txt; echo Z > z.txt; mkdir -p d e/f g; echo X > d/x; echo Y > e/y",
      "rm z.txt; chmod 000 a.txt d; chmod 444 e",
      running("chmod 000 .", { folder: "g" }),
      "rm -f a.txt; echo hi",
    );
    shell("chmod 755 d e g");

    expect(outputs()[2]).toMatch(/^Exit code 0.*busy/s);
    expect(await changes()).toEqual(["a.txt replaced", "d/x deleted", "e/y replaced", "z.txt deleted"]);
    await undo();
    expect(["a.txt", "d/x", "e/y", "z.txt"].map(read)).toEqual(["A", "X", "Y", "Z"]);
  });

  test("the task's own files are not changes to undo", async () => {
    const { files, read, undo, changes } = await after(
      "echo mine > same.txt; echo mine > gone.txt",
      writing("r.md", "draft"),
      writing("r.md", "second"),
      "echo final > r.md; echo t > tmp.txt; echo new > gone.txt",
      writing("same.txt", "mine\n"),
      "rm tmp.txt same.txt gone.txt",
    );

    expect(await changes()).toEqual(["gone.txt deleted", "same.txt deleted"]);
    await undo();
    expect([read("r.md"), read("gone.txt"), existsSync(`${files}/tmp.txt`)]).toEqual([
      "final",
      "mine",
      false,
    ]);
  });

  test.for([["", ""], ["echo first > r.md", "first\n"]])(
    "the person's edit between two writes is kept, and so is what came before (%s)",
    async ([setUp, earlier]) => {
      const { vak, shell, read, undo, ended } = await begin(setUp, [
        writing("r.md", "draft"),
        { name: "ask_person", args: { question: "Any good?" } },
        writing("r.md", "final"),
      ]);
      await ended();
      shell("echo edited > r.md");
      const { items: [{ id, fingerprint }] } = await vak.get("/api/decisions");
      await vak.post(`/api/decisions/${id}`, { fingerprint, answer: "Yes" });
      await expect.poll(() => read("r.md")).toBe("final");

      await undo();

      expect(read("r.md")).toBe("edited");
      expect(shell("shopt -s nullglob; cat /dev/null r*earlier*.md")).toBe(earlier);
    },
  );

  test("another task's write is not put down to a running command", async () => {
    const { vak, files, ask, ended, read, changes } = await begin("echo mine > notes.txt", [
      running("touch begun; sleep 1"),
    ]);
    await expect.poll(() => existsSync(`${files}/begun`)).toBe(true);

    await vak.settled(await ask([writing("notes.txt", "theirs")]));
    await ended();

    expect([read("notes.txt"), await changes()]).toEqual(["theirs", []]);
  });

  test("it is refused while a command runs", async () => {
    const { files, read, undo } = await begin("echo mine > a.txt", [
      writing("a.txt", "new"),
      running("touch begun; sleep 60"),
    ]);
    await expect.poll(() => existsSync(`${files}/begun`)).toBe(true);

    await expect(undo()).rejects.toThrow("A task is working on your files");

    expect(read("a.txt")).toBe("new");
  });

  test("a .git that a command makes is set aside, and one that it only moves is not", async () => {
    const { shell, read, outputs } = await after(
      "mkdir -p r/.git; echo mine > r/.git/config",
      `mkdir .git f l; echo x > .git/config; mv r r2; mkdir -p r/.git
        echo "gitdir: ../x" > f/.git; chmod 555 f; ln -s ../x l/.git`,
    );

    expect([shell("find . -name .git"), read("r2/.git/config")]).toEqual(["./r2/.git\n", "mine"]);
    expect(outputs()[0].match(/was renamed/g)).toHaveLength(4);
  });
});
