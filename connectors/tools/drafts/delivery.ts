/** Only files' edits leave a draft. This tells them apart from whatever else a child did there. */
import { existsSync, readlinkSync } from "node:fs";
import { chmod, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Effect } from "effect";
import type { Draft, Rejected } from "../tool.ts";
import type { Entry } from "../walk.ts";
import { onFiles } from "../workspace.ts";
import { copyGranted, type Edit, grantedEntries } from "./draft.ts";

export interface Undelivered {
  /** Links that were made, changed or removed. */
  readonly links: string[];
  /** New folders such as `node_modules`. */
  readonly folders: string[];
}

export function undeliveredIn(
  workspace: string,
  { root, paths }: Draft,
): Effect.Effect<Undelivered, Rejected> {
  return onFiles("compared", async () => {
    const [base, work] = [
      await entriesOf(join(root, "base"), paths),
      await entriesOf(join(root, "work"), paths),
    ];
    const [old, now] = [linksAmong(base), linksAmong(work)];
    return {
      links: [...new Set([...old.keys(), ...now.keys()])].filter((path) => old.get(path) !== now.get(path)),
      folders: work.filter(({ kind, path }) => kind === "closed folder" && !existsSync(join(workspace, path)))
        .map(({ path }) => path),
    };
  });
}

/** Fills a new folder with the original and these edits. The draft's links must be as they were. */
export async function copyDelivered(
  { root, paths }: Draft,
  edits: readonly Edit[],
  to: string,
): Promise<void> {
  await copyGranted(join(root, "base"), paths, undefined, to);
  const kept = new Set(
    (await entriesOf(join(root, "work"), paths)).filter(({ kind }) => kind === "folder").map(({ path }) =>
      path
    ),
  );
  for (const { kind, path, real } of await entriesOf(to, paths)) {
    if (kind === "folder" && !kept.has(path)) await rm(real, { recursive: true, force: true });
  }
  for (const { path, before } of edits) if (before) await rm(join(to, path), { force: true });
  for (const { path, after, mode } of edits) {
    if (!after) continue;
    await mkdir(dirname(join(to, path)), { recursive: true });
    await writeFile(join(to, path), after, { flag: "wx" });
    await chmod(join(to, path), mode);
  }
}

function entriesOf(folder: string, paths: readonly string[]): Promise<Entry[]> {
  return Array.fromAsync(grantedEntries(folder, paths));
}

function linksAmong(entries: readonly Entry[]): Map<string, string> {
  return new Map(
    entries.filter(({ kind }) => kind === "link").map(({ path, real }) => [path, readlinkSync(real)]),
  );
}
