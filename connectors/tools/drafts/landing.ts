/** Brings accepted edits into the workspace, where they can be undone like any other change. */
import { Buffer } from "node:buffer";
import { existsSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Effect } from "effect";
import { fingerprintOf, Rejected, type ToolContext, type Version } from "../tool.ts";
import { loadFile, locate, onFiles, saveFile } from "../workspace.ts";
import type { Edit } from "./draft.ts";
import { linkOnTheWay } from "./links.ts";

/**
 * Nothing lands if any file has changed since the edit began, or lies behind a link. One that has landed already is
 * passed over.
 */
export const land = Effect.fnUntraced(
  function* ({ folder, task, history }: ToolContext, edits: readonly Edit[]) {
    const due: (Edit & { real: string })[] = [];
    const conflicts: string[] = [];
    for (const edit of edits) {
      const { real } = yield* locate(folder, edit.path);
      const link = yield* onFiles("compared", () => Promise.resolve(linkOnTheWay(folder, edit.path)));
      if (link) return yield* new Rejected({ message: `${link} is a link, so nothing was written.` });
      const current = existsSync(real) ? (yield* loadFile(folder, edit.path)).bytes : undefined;
      if (same(current, edit.after)) continue;
      if (same(current, edit.before)) due.push({ ...edit, real });
      else conflicts.push(edit.path);
    }
    if (conflicts.length > 0) {
      return yield* new Rejected({
        message: `${conflicts.join(", ")} changed in the meantime, so nothing was written.`,
      });
    }

    yield* history.keep(
      task,
      due.flatMap(({ path, before, after, real }): Version[] =>
        before
          ? [{
            path,
            kind: after ? "replaced" : "deleted",
            mode: statSync(real).mode & 0o777,
            read: () => Promise.resolve(before),
          }]
          : []
      ),
      due.flatMap(({ path, after }) => after ? [fingerprintOf(path, after)] : []),
    );
    for (const { path, after, mode, real } of due) {
      yield* after ? saveFile(folder, path, after, mode) : onFiles("deleted", () => rm(real));
    }
  },
  Effect.uninterruptible,
);

export function isInRepository(folder: string, path: string): boolean {
  const parent = dirname(path);
  return existsSync(join(folder, parent, ".git")) || (parent !== "." && isInRepository(folder, parent));
}

function same(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}
