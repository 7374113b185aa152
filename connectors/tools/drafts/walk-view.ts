/** Walks the workspace as one actor sees it, with its draft and its task's staged edits in their places. */
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { isWithin, mayWrite } from "../../../machines/brief.ts";
import type { ToolContext } from "../tool.ts";
import { type Entry, walk } from "../walk.ts";
import type { Place } from "../workspace.ts";
import { grantedEntries } from "./draft.ts";

export interface SeenEntry extends Entry {
  /** The folder that stands for the workspace, where that is not the one that the walk began in. */
  readonly folder?: string;
}

/** `start` lies in the folder that `viewOf` gave. Like `walk`, this goes nearest first. */
export async function* walkView({ draft, staged }: ToolContext, start: Place): AsyncGenerator<SeenEntry> {
  if ((draft && mayWrite(draft, start.path)) || staged?.paths.includes(start.path)) return yield* walk(start);
  const own = draft && existsSync(draft.root) ? draft : undefined;
  const isOwn = (path: string): boolean => own !== undefined && mayWrite(own, path);
  const edited = new Map<string, SeenEntry>();

  function add(folder: string, path: string, kind: Entry["kind"]): void {
    if (path === start.path || !isWithin(start.path, path) || edited.has(path)) return;
    edited.set(path, { folder, real: join(folder, path), path, kind });
    add(folder, posix.dirname(path), "folder");
  }

  if (own) {
    const work = join(own.root, "work");
    for await (const { path, kind } of grantedEntries(work, own.paths)) add(work, path, kind);
  }
  for (const path of staged?.paths ?? []) {
    if (staged && !isOwn(path) && existsSync(join(staged.folder, path))) add(staged.folder, path, "file");
  }

  const waiting = [...edited.values()].sort((a, b) => depthOf(a) - depthOf(b)).values();
  const replaced = new Set([...edited.keys(), ...staged?.paths ?? []]);
  let next = waiting.next().value;
  for await (const entry of walk(start)) {
    for (; next && depthOf(next) <= depthOf(entry); next = waiting.next().value) yield next;
    if (!replaced.has(entry.path) && (entry.kind === "closed folder" || !isOwn(entry.path))) yield entry;
  }
  if (next) yield* [next, ...waiting];
}

function depthOf({ path }: Place): number {
  return path.split("/").length;
}
