/** Restores earlier versions of files. It follows no link and destroys nothing: what is in the way is moved aside. */
import { Buffer } from "node:buffer";
import { constants, copyFileSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import type { Stats } from "node:fs";
import { join } from "node:path";
import { syncFolder, temporaryIn, writeSynced } from "./atomic-write.ts";
import type { Version } from "./tool.ts";
import { errorCode } from "./workspace.ts";

export interface Restored {
  /** These are on the disk. */
  readonly done: string[];
  readonly failed: { readonly path: string; readonly code: string }[];
}

interface Site {
  readonly root: string;
  /** The folders, from the root down, that take what is displaced. */
  readonly aside: readonly string[];
  /** Folders whose names have changed, each to be synced once. */
  readonly touched: Set<string>;
}

/** Syncs that overlap share the disk's flushes. */
const AT_ONCE = 32;

/** One file's failure does not hold up the rest. */
export async function putBack(
  root: string,
  aside: readonly string[],
  versions: readonly Omit<Version, "kind">[],
): Promise<Restored> {
  const site: Site = { root, aside, touched: new Set() };
  const restored: Restored = { done: [], failed: [] };
  await inParallel(versions, async (version) => {
    try {
      await restore(site, version);
      restored.done.push(version.path);
    } catch (error) {
      const code = errorCode(error);
      if (code === undefined) throw error;
      restored.failed.push({ path: version.path, code });
    }
  });
  await inParallel(site.touched, syncFolder);
  return restored;
}

/** Each look at a name and the move that follows it are synchronous, so that no other restore comes between. */
async function restore(site: Site, { path, mode, read }: Omit<Version, "kind">): Promise<void> {
  const bytes = await read();
  const names = path.split("/");
  const folder = clearWay(site, names.slice(0, -1));
  const [target, temporary] = [join(site.root, path), temporaryIn(folder)];
  try {
    await writeSynced(temporary, bytes, mode);
    const current = look(target);
    if (current && !holds(target, current, bytes)) moveAside(site, names);
    renameSync(temporary, target);
    site.touched.add(folder);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Makes each of the names a real folder. */
function clearWay(site: Site, names: readonly string[]): string {
  return names.reduce((parent, name, depth) => {
    const current = look(join(parent, name));
    if (current && !current.isDirectory()) moveAside(site, names.slice(0, depth + 1));
    return enter(site, parent, name);
  }, site.root);
}

function moveAside(site: Site, names: readonly string[]): void {
  const folder = [...site.aside, ...names.slice(0, -1)].reduce(
    (parent, name) => enter(site, parent, spareName(parent, name, (stats) => stats.isDirectory())),
    site.root,
  );
  const from = join(site.root, ...names);
  const to = join(folder, spareName(folder, names.at(-1) ?? "", () => false));
  try {
    renameSync(from, to);
  } catch (error) {
    // Another disk may be mounted inside the workspace.
    if (errorCode(error) !== "EXDEV" || !look(from)?.isFile()) throw error;
    copyFileSync(from, to, constants.COPYFILE_EXCL);
    using copy = Deno.openSync(to);
    copy.syncSync();
    rmSync(from);
  }
  site.touched.add(folder);
}

function enter({ touched }: Site, parent: string, name: string): string {
  const folder = join(parent, name);
  if (look(folder)) return folder;
  mkdirSync(folder);
  touched.add(parent);
  return folder;
}

/** The name itself, or with a number before it when something that will not do has taken it. */
function spareName(folder: string, name: string, willDo: (stats: Stats) => boolean): string {
  for (let count = 1;; count++) {
    const candidate = count === 1 ? name : `${count}-${name}`;
    const current = look(join(folder, candidate));
    if (!current || willDo(current)) return candidate;
  }
}

function holds(path: string, stats: Stats, bytes: Uint8Array): boolean {
  try {
    return stats.isFile() && stats.size === bytes.length && Buffer.compare(readFileSync(path), bytes) === 0;
  } catch (error) {
    if (errorCode(error) === "EACCES") return false;
    throw error;
  }
}

function look(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}

async function inParallel<Item>(items: Iterable<Item>, work: (item: Item) => Promise<void>): Promise<void> {
  const queue = Iterator.from(items);
  await Promise.all(Array.from({ length: AT_ONCE }, async () => {
    for (const item of queue) await work(item);
  }));
}
