/** Looks over a folder that a command may write to: what can be copied, and what must be guarded because it cannot. */
import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { basename, dirname, posix } from "node:path";
import { MAX_FILE_BYTES } from "../limits.ts";
import { walk } from "../walk.ts";
import { errorCode, type Place } from "../workspace.ts";

export interface Found extends Place {
  /** Changes whenever the content does. A file that changed a moment ago has none. */
  readonly stamp: string | undefined;
  readonly mode: number;
}

export interface Survey {
  readonly files: Map<string, Found>;
  /** The paths of all entries, of whatever kind. */
  readonly seen: Set<string>;
  /** Git's data, files too large to copy, and folders that cannot be read in full. */
  readonly guarded: Place[];
  /** Folders that hold something whose name or details cannot be read. */
  readonly obscure: Set<string>;
  /** Each `.git`, with what identifies it wherever its folder is moved. */
  readonly gits: (Place & { readonly identity: string })[];
  tooLarge: boolean;
}

const MAX_FILES = 200_000;
const MAX_BYTES = 5 * 2 ** 30;

/** Change times come in whole seconds, so a second change this soon may leave the same one. */
const SETTLING_MS = 2000;

export function emptySurvey(): Survey {
  return { files: new Map(), seen: new Set(), guarded: [], obscure: new Set(), gits: [], tooLarge: false };
}

export async function survey(start: Place, extent: "whole" | "within limits"): Promise<Survey> {
  const found = emptySurvey();
  const began = Date.now();
  let bytes = 0;
  for await (const { kind, ...place } of walk(start, new Set([".git"]))) {
    const { real, path } = place;
    const stats = unlessUnreadable(() => lstatSync(real));
    // A name that is not UTF-8 is read as another, which leads nowhere or to a neighbour.
    const isTwin = found.seen.has(path) && kind !== "closed folder";
    found.seen.add(path);
    if (!stats || isTwin) {
      const parent = { real: dirname(real), path: posix.dirname(path) };
      if (!found.obscure.has(parent.path)) found.guarded.push(parent);
      found.obscure.add(parent.path);
      if (!stats) continue;
    }

    if (basename(path) === ".git") {
      const identity = stats.isSymbolicLink() ? `${path} ${readlinkSync(real)}` : String(stats.ino);
      found.gits.push({ ...place, identity });
      if (!stats.isSymbolicLink()) found.guarded.push(place);
    } else if (kind === "closed folder" || (stats.isFile() && stats.size > MAX_FILE_BYTES)) {
      found.guarded.push(place);
    } else if (stats.isFile()) {
      found.files.set(path, { ...place, stamp: stampOf(stats, began), mode: stats.mode & 0o777 });
      bytes += stats.size;
      found.tooLarge = found.files.size > MAX_FILES || bytes > MAX_BYTES;
      if (found.tooLarge && extent === "within limits") break;
    }
  }
  return found;
}

export function isUnchanged(
  before: { readonly stamp?: string } | undefined,
  now: Found | undefined,
): boolean {
  return before?.stamp !== undefined && before.stamp === now?.stamp;
}

/** The file is gone, closed to Vak, or lies too deep to be named. */
export function isUnreadable(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR", "EISDIR", "EACCES", "EPERM", "ENAMETOOLONG"].includes(errorCode(error) ?? "");
}

export function unlessUnreadable<A>(read: () => A): A | undefined {
  try {
    return read();
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
}

/** A program can set a file's modification time back, but not its change time. */
function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats, now: number): string | undefined {
  return now - ctimeMs < SETTLING_MS ? undefined : `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}
