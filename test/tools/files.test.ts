import * as fc from "fast-check";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { MAX_FILE_BYTES } from "../../connectors/tools/limits.ts";
import { listFiles } from "../../connectors/tools/list-files.ts";
import { readFile } from "../../connectors/tools/read-file.ts";
import { searchFiles } from "../../connectors/tools/search-files.ts";
import { Rejected } from "../../connectors/tools/tool.ts";
import { writeFile } from "../../connectors/tools/write-file.ts";
import { OLD_DOC, pdf } from "./samples.ts";
import { command, makeFolder, refusal, run } from "./world.ts";

/** A workspace with a neighbour whose name begins like its own, and links of every kind. */
function linkedWorkspace(): { top: string; folder: string; outside: string } {
  const top = makeFolder({ "work/notes/plan.txt": "plan", "work-other/diary.txt": "private words" });
  const folder = join(top, "work");
  const outside = join(top, "work-other");
  Deno.symlinkSync(outside, join(folder, "out"));
  Deno.symlinkSync(join(outside, "diary.txt"), join(folder, "leak"));
  Deno.symlinkSync(join(outside, "new"), join(folder, "dangling"));
  Deno.symlinkSync("loop", join(folder, "loop"));
  Deno.symlinkSync("notes", join(folder, "in"));
  return { top, folder, outside };
}

function names(folder: string): string[] {
  return Array.from(Deno.readDirSync(folder), ({ name }) => name).sort();
}

describe("the workspace", () => {
  it("is reached by relative paths, absolute paths and links that stay inside", async () => {
    const { top, folder } = linkedWorkspace();
    const alias = join(top, "alias");
    Deno.symlinkSync(folder, alias);

    for (
      const path of ["notes/plan.txt", "./x/../in/plan.txt", `${folder}/in/plan.txt`, `${alias}/in/plan.txt`]
    ) {
      expect(await run(readFile, { path }, { folder: alias })).toEqual({
        text: "plan",
        sources: [{ kind: "file", address: "notes/plan.txt" }],
      });
    }
  });

  it("has no way out", async () => {
    const { folder, outside } = linkedWorkspace();
    const ways = [
      "../work-other/diary.txt",
      `${outside}/diary.txt`,
      "out/diary.txt",
      "out/a/b",
      "leak",
      "leak/a",
    ];

    for (const path of [...ways, "dangling", "dangling/a", "loop"]) {
      const reason = ways.includes(path) ? "outside the workspace" : "broken link";
      expect(await refusal(run(readFile, { path }, { folder }))).toContain(reason);
      expect(await refusal(run(listFiles, { path }, { folder }))).toContain(reason);
      expect(await refusal(run(searchFiles, { path, query: "a" }, { folder }))).toContain(reason);
      expect(await refusal(run(writeFile, { path, content: "x" }, { folder }))).toContain(reason);
    }
    expect((await run(searchFiles, { query: "private" }, { folder })).text).toContain("No matches.");
  });

  it("keeps every path from reading or changing its surroundings", async () => {
    const { top, folder, outside } = linkedWorkspace();
    const step = fc.constantFrom(
      ...["..", ".", "", "work", "work-other", "diary.txt", "notes", "out", "leak", "dangling", "loop", "in"],
      ...["new", "..new", "a\0b", "..\\a", "n".repeat(300)],
    );
    const start = fc.constantFrom("./", `${folder}/`);
    const paths = fc.tuple(start, fc.array(step, { maxLength: 5 }))
      .map(([prefix, steps]) => prefix + steps.join("/"))
      .filter((path) => join(path.startsWith("/") ? "" : folder, path).startsWith(top));
    const tolerateRefusal = (error: unknown): string => {
      expect(error).toBeInstanceOf(Rejected);
      return String(error instanceof Error && error.message);
    };

    await fc.assert(
      fc.asyncProperty(paths, async (path) => {
        const read = await run(readFile, { path }, { folder }).catch(tolerateRefusal);
        await run(writeFile, { path, content: "x" }, { folder }).catch(tolerateRefusal);

        expect(JSON.stringify(read)).not.toContain("private words");
        expect([names(top), names(outside)]).toEqual([["work", "work-other"], ["diary.txt"]]);
        expect(Deno.readTextFileSync(join(outside, "diary.txt"))).toBe("private words");
      }),
      { seed: 7, numRuns: 400 },
    );
  });
});

describe("read_file", () => {
  it("names what does exist near a missing file", async () => {
    const folder = makeFolder({ "trip/hotel.txt": "", "trip/maps/a.txt": "" });
    expect(await refusal(run(readFile, { path: "trip/2027/hotels.txt" }, { folder })))
      .toBe("trip/2027/hotels.txt does not exist. trip/ holds hotel.txt, maps/.");
  });

  it("refuses a pipe, a folder and an oversized file at once", async () => {
    const folder = makeFolder({ "huge.log": "" });
    Deno.truncateSync(join(folder, "huge.log"), MAX_FILE_BYTES + 1);
    await command("mkfifo", [join(folder, "pipe")]);

    expect(await refusal(run(readFile, { path: "pipe" }, { folder }))).toContain("pipe or a device");
    expect(await refusal(run(readFile, { path: "." }, { folder }))).toContain("list_files");
    expect(await refusal(run(readFile, { path: "huge.log" }, { folder }))).toContain("over 50 MB");
    expect((await run(searchFiles, { query: "x" }, { folder })).text).toContain("pipe (special file)");
  });

  it("returns a long file whole", async () => {
    const text = "é line\n".repeat(700_000);
    const read = await run(readFile, { path: "a.log" }, { folder: makeFolder({ "a.log": text }) });
    expect(read.text === text).toBe(true);
  });
});

describe("write_file", () => {
  it("creates parents and leaves nothing else behind", async () => {
    const folder = makeFolder();
    const written = await run(writeFile, { path: `${folder}/a/b/c.md`, content: "héllo" }, { folder });

    expect(written.sources).toEqual([{ kind: "written", address: "a/b/c.md" }]);
    expect(Deno.readTextFileSync(join(folder, "a/b/c.md"))).toBe("héllo");
    expect(names(join(folder, "a/b"))).toEqual(["c.md"]);
  });

  it("replaces a file in one step and keeps its mode", async () => {
    const folder = makeFolder({ "run.sh": "old" });
    const path = join(folder, "run.sh");
    Deno.chmodSync(path, 0o770);
    const earlierReader = await Deno.open(path);

    await run(writeFile, { path, content: "new" }, { folder });
    expect(await new Response(earlierReader.readable).text()).toBe("old");
    expect(Deno.readTextFileSync(path)).toBe("new");
    expect((Deno.statSync(path).mode ?? 0) & 0o777).toBe(0o770);
  });

  it("never changes .git, by any name", async () => {
    const folder = makeFolder({ ".git/config": "kept" });
    Deno.symlinkSync(".git", join(folder, "meta"));

    for (const path of [".git/config", "meta/config", "sub/.GIT/hooks/x", "sub/.git"]) {
      expect(await refusal(run(writeFile, { path, content: "x" }, { folder }))).toContain("never changed");
    }
    await run(writeFile, { path: ".gitignore", content: "x" }, { folder });
    expect(names(folder)).toEqual([".git", ".gitignore", "meta"]);
  });
});

describe("list_files", () => {
  it("shows the tree without opening bulky folders", async () => {
    const folder = makeFolder({ "b.txt": "", "a/c.txt": "", ".git/config": "" });
    expect((await run(listFiles, {}, { folder })).text).toBe(".git/ (not opened)\na/\na/c.txt\nb.txt");
  });

  it("keeps the top level when it has to cut, and shows a crowded folder on request", async () => {
    const photos = Array.from({ length: 300 }, (_, number) => [`a/${number}.txt`, ""]);
    const folder = makeFolder({ ...Object.fromEntries(photos), "z.txt": "" });

    expect((await run(listFiles, {}, { folder })).text).toContain("z.txt\n\nThere is more.");
    expect((await run(listFiles, { path: "a" }, { folder })).text.split("\n")).toHaveLength(300);
  });
});

describe("search_files", () => {
  it("finds a literal phrase in names, text and documents, and says what it could not read", async () => {
    const folder = makeFolder({
      "Rent (May).txt": "",
      "notes/a.txt": "first\nThe RENT (may) is due\nrent may",
      "lease.pdf": pdf(["rent \\(May\\) 900"]),
      "old.doc": OLD_DOC,
    });
    expect((await run(searchFiles, { query: "rent (may)" }, { folder })).text).toBe(
      "Rent (May).txt\nlease.pdf:2: rent (May) 900\nnotes/a.txt:2: The RENT (may) is due\n\n" +
        "Searched by name only: old.doc.",
    );
  });

  it("does not mistake the notice about an empty file for its text", async () => {
    const folder = makeFolder({ "a.txt": "" });
    expect((await run(searchFiles, { query: "empty" }, { folder })).text).toBe("No matches.");
  });

  it("stops at its limit and says so", async () => {
    const files = Array.from({ length: 30 }, (_, number) => [`${number}.txt`, "tea\n".repeat(50)]);
    const { text } = await run(searchFiles, { query: "tea" }, {
      folder: makeFolder(Object.fromEntries(files)),
    });

    expect(text.split("\n")).toHaveLength(102);
    expect(text).toContain("stopped at its limit");
  });
});
