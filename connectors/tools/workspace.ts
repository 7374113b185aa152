/**
 * The path rule: a tool touches a place only if, with every link followed, it lies in the workspace's folder.
 * It confines the paths that a model chooses, not another local process that swaps links meanwhile.
 */
import { Effect, Predicate } from "effect";
import { closeSync, constants, fstatSync, lstatSync, openSync, readFile, readFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { promisify } from "node:util";
import { replaceFile } from "./atomic-write.ts";
import { MAX_FILE_BYTES, megabytes } from "./limits.ts";
import { Rejected } from "./tool.ts";

export interface Place {
  /** The absolute path, free of links. It may not exist yet. */
  readonly real: string;
  /** The path from the workspace's folder, with forward slashes; "." for the folder itself. */
  readonly path: string;
}

/** Up to this size, reading costs less than handing the read to another thread. */
const SYNC_READ_BYTES = 256 * 1024;

export function locate(folder: string, path: string): Effect.Effect<Place, Rejected> {
  return onDisk(folder, path, (place) => Promise.resolve(place));
}

export function loadFile(
  folder: string,
  path: string,
): Effect.Effect<Place & { readonly bytes: Uint8Array }, Rejected> {
  return onDisk(folder, path, async (place) => ({ ...place, bytes: await readPlace(place) }));
}

/** Creates or replaces a file and its parent folders. On success it is whole and on the disk. */
export function saveFile(
  folder: string,
  path: string,
  bytes: Uint8Array,
  mode?: number,
): Effect.Effect<void, Rejected> {
  return Effect.uninterruptible(onDisk(folder, path, async (place) => {
    if (inGitFolder(path) || inGitFolder(place.path)) {
      throw refusal(path, "is in .git, which is never changed.");
    }
    if (bytes.length > MAX_FILE_BYTES) throw refusal(path, `would be over ${megabytes(MAX_FILE_BYTES)}.`);

    const old = lstatSync(place.real, { throwIfNoEntry: false });
    if (path.endsWith("/") || place.path === "." || (old && !old.isFile())) {
      throw refusal(path, "is a folder or a special file. Give the path of an ordinary file.");
    }
    await replaceFile(place.real, bytes, mode ?? old?.mode);
  }));
}

/** Runs `use` on a path that passed the rule, and words the system's errors for the model. */
export function onDisk<A>(
  folder: string,
  path: string,
  use: (place: Place, signal: AbortSignal) => Promise<A>,
): Effect.Effect<A, Rejected> {
  return Effect.promise(async (signal) => {
    try {
      return Effect.succeed(await use(confine(folder, path), signal));
    } catch (error) {
      return Effect.fail(await explain(folder, path, error));
    }
  }).pipe(Effect.flatten);
}

/** Work on Vak's own copies of files, which no stop cuts off half-way. `purpose` ends "The files could not be…". */
export function onFiles<A>(purpose: string, work: () => Promise<A>): Effect.Effect<A, Rejected> {
  return Effect.uninterruptible(Effect.tryPromise({
    try: work,
    catch: (cause) =>
      cause instanceof Rejected
        ? cause
        : new Rejected({ message: `The files could not be ${purpose} (${cause}).` }),
  }));
}

function confine(folder: string, path: string): Place {
  if (path.includes("\0")) throw refusal(JSON.stringify(path), "is not a valid path.");

  const root = followLinks(resolve(folder));
  const spelled = resolve(folder, path);
  if (root && (contains(folder, spelled) || contains(root, spelled))) {
    const real = followLinks(spelled);
    if (!real) throw refusal(path, "goes through a broken link. Use another path.");
    if (contains(root, real)) return { real, path: relative(root, real).replaceAll(sep, "/") || "." };
  }
  throw refusal(path, "is outside the workspace. Use a path inside it, or ask the person for the file.");
}

/** Resolves the part that exists and appends the rest. A link that leads nowhere has no answer. */
function followLinks(path: string): string | undefined {
  try {
    return Deno.realPathSync(path);
  } catch (error) {
    const code = errorCode(error);
    if (code === "ELOOP") return undefined;
    if ((code !== "ENOENT" && code !== "ENOTDIR") || path === dirname(path)) throw error;

    if (code === "ENOENT" && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return undefined;
    const parent = followLinks(dirname(path));
    return parent && join(parent, basename(path));
  }
}

function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Some file systems ignore case, trailing dots and invisible characters in a name. */
function inGitFolder(path: string): boolean {
  return path.replace(/\p{Cf}/gu, "").split(/[\\/]/).some((name) => /^\.git[. ]*$/i.test(name));
}

async function readPlace({ real, path }: Place): Promise<Uint8Array> {
  // Without O_NONBLOCK, opening a FIFO waits for a writer.
  const file = openSync(real, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    const info = fstatSync(file);
    if (info.isDirectory()) throw refusal(path, "is a folder. Use list_files to see what it holds.");
    if (!info.isFile()) throw refusal(path, "is a pipe or a device, not an ordinary file.");
    if (info.size > MAX_FILE_BYTES) {
      throw refusal(path, `is over ${megabytes(MAX_FILE_BYTES)}. Ask the person for the part that matters.`);
    }
    return info.size <= SYNC_READ_BYTES ? readFileSync(file) : await promisify(readFile)(file);
  } finally {
    closeSync(file);
  }
}

const REASONS: Record<string, string> = {
  EACCES: "is not open to Vak: permission denied.",
  EPERM: "is not open to Vak: permission denied.",
  ENOTDIR: "treats a file as a folder. Check the path with list_files.",
  ENAMETOOLONG: "has too long a name.",
  EROFS: "was not written: the disk is read-only. Tell the person.",
};

async function explain(folder: string, path: string, error: unknown): Promise<Rejected> {
  if (error instanceof Rejected) return error;

  const code = errorCode(error);
  if (code === undefined) throw error;
  if (code === "ENOSPC") {
    return new Rejected({
      message: `The disk is too full to write ${path}. Free some space.`,
      tries: Infinity,
    });
  }
  if (code === "ENOENT") return refusal(path, `does not exist. ${await describeNearestFolder(folder, path)}`);
  return refusal(path, REASONS[code] ?? `could not be used (${code}).`);
}

async function describeNearestFolder(folder: string, path: string): Promise<string> {
  const parent = confine(folder, confine(folder, path).path.replace(/[^/]*$/, ""));
  try {
    const entries = await Array.fromAsync(Deno.readDir(parent.real));
    const names = entries.map((entry) => entry.name + (entry.isDirectory ? "/" : "")).sort();
    const more = names.length > 30 ? ` and ${names.length - 30} more; try search_files` : "";
    const where = parent.path === "." ? "The workspace" : `${parent.path}/`;
    return `${where} holds ${names.slice(0, 30).join(", ") || "nothing"}${more}.`;
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return parent.path === "."
      ? "The workspace's folder cannot be opened. Tell the person."
      : await describeNearestFolder(folder, parent.path);
  }
}

/** The system's name for an error, such as ENOENT. An error without one is a bug. */
export function errorCode(error: unknown): string | undefined {
  return Predicate.hasProperty(error, "code") && Predicate.isString(error.code) ? error.code : undefined;
}

function refusal(path: string, reason: string): Rejected {
  return new Rejected({ message: `${path} ${reason}` });
}
