/** Writes staged changes as a patch in git's form. Git refuses one that names a file which it cannot carry. */
import { statSync } from "node:fs";
import { join } from "node:path";
import type { StructuredPatchHunk } from "diff";
import { Effect } from "effect";
import type { Access } from "../../machines/actor.ts";
import type { FileChange } from "../../machines/brief.ts";
import { readBlob } from "../../storage/blobs.ts";
import { Home } from "../../storage/home.ts";

/** Lines that may differ in one file before it is replaced whole, which bounds the time that comparing takes. */
const LONGEST_EDIT = 3000;
const LONGEST_REPLACEMENT = 500_000;

export const diffOf = Effect.fnUntraced(function* (access: Access, changes: readonly FileChange[]) {
  const { structuredPatch } = yield* Effect.promise(() => import("diff"));
  const { files } = yield* Home;
  const patches: string[][] = [];
  for (const change of changes) {
    const { path, before, after } = change;
    const [old = "", now = ""] = yield* Effect.forEach(
      [before, after],
      (blob) => blob ? Effect.map(readBlob(access, blob), String) : Effect.succeed(""),
    );
    const [a, b] = [quoted(`a/${path}`), quoted(`b/${path}`)];
    const [from, to] = [before ? a : "/dev/null", after ? b : "/dev/null"];
    const current = yield* Effect.orElseSucceed(
      Effect.try(() => statSync(join(files, path)).mode),
      () => change.mode,
    );
    patches.push([`diff --git ${a} ${b}`, ...modeLines(change, current)]);

    if (/[\0\uFFFD]/.test(old + now)) patches.push([`Binary files ${from} and ${to} differ`]);
    else if (old !== now) {
      const options = { context: 3, maxEditLength: LONGEST_EDIT };
      const hunks = structuredPatch(from, to, old, now, undefined, undefined, options)?.hunks ??
        replacing(old, now);
      patches.push(
        hunks
          ? [`--- ${from}`, `+++ ${to}`, ...hunks.flatMap(hunkLines)]
          : [`Files ${from} and ${to} differ`],
      );
    }
  }
  return patches.map((lines) => `${lines.join("\n")}\n`).join("");
});

function modeLines({ before, after, mode }: FileChange, current: number): string[] {
  const [old, now] = [current, mode].map((bits) => bits & 0o100 ? "100755" : "100644");
  if (!before) return [`new file mode ${now}`];
  if (!after) return [`deleted file mode ${old}`];
  return old === now ? [] : [`old mode ${old}`, `new mode ${now}`];
}

function replacing(old: string, now: string): StructuredPatchHunk[] | undefined {
  if (old.length + now.length > LONGEST_REPLACEMENT) return undefined;
  const [removed = [], added = []] = [old, now].map((text): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []);
  const marked = (sign: string, line: string): string[] =>
    line.endsWith("\n") ? [sign + line.slice(0, -1)] : [sign + line, "\\ No newline at end of file"];
  const lines = [
    ...removed.flatMap((line) => marked("-", line)),
    ...added.flatMap((line) => marked("+", line)),
  ];
  return [{ oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }];
}

function hunkLines({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): string[] {
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  return [`@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`, ...lines];
}

function quoted(name: string): string {
  const escaped = name.replace(
    /["\\]|[^ -\u{10FFFF}]/gu,
    (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return escaped === name ? name : `"${escaped}"`;
}
