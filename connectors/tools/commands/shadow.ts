/**
 * Lets a command's changes be undone. A shadow copy of the folder is brought up to date before the command, at
 * the cost of only what changed since the last one. Afterwards, the copies of whatever it replaced or deleted go
 * to the history. The manifest names the command's task meanwhile, so a crash only delays that.
 */
import { createHash } from "node:crypto";
import { constants, existsSync, lstatSync, type Stats } from "node:fs";
import { copyFile, mkdir, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { Effect, Semaphore } from "effect";
import * as z from "zod";
import { isWithin } from "../../../machines/brief.ts";
import { replaceFile } from "../atomic-write.ts";
import { MAX_FILE_BYTES } from "../limits.ts";
import { type History, Rejected, type ToolContext, type Version } from "../tool.ts";
import { walk } from "../walk.ts";
import { locate, onFiles, type Place } from "../workspace.ts";

const MAX_FILES = 200_000;
const MAX_BYTES = 5 * 2 ** 30;

const Manifest = z.object({
  /** By path, what each file looked like when it was copied. */
  files: z.record(z.string(), z.object({ stamp: z.string(), mode: z.int() })),
  open: z.object({ task: z.string(), path: z.string() }).optional(),
});
type Manifest = z.infer<typeof Manifest>;

/** Commands take turns, so that each change belongs to one task. */
const turns = Semaphore.makeUnsafe(1);

/** `run` is told what it must keep read-only: git's data, and files too large to copy. */
export function withShadow<A>(
  { folder, task, history }: ToolContext,
  place: Place,
  run: (readOnly: readonly string[]) => Effect.Effect<A, Rejected>,
): Effect.Effect<{ value: A; written: string[] }, Rejected> {
  return turns.withPermit(Effect.gen(function* () {
    yield* settleShadow(folder, history);
    const before = yield* scan(place);
    yield* refresh(history.shadow, { task, path: place.path }, before.files);
    const settle = settleShadow(folder, history).pipe(
      // The copies stay in the shadow, and no other command runs until they are kept.
      Effect.catch(({ message }) => Effect.as(Effect.logWarning(message), [])),
    );
    const value = yield* Effect.onError(run(before.readOnly), () => settle);
    return { value, written: yield* settle };
  }));
}

/** Keeps what the last command replaced or deleted, if that is still to do. Returns the files that it wrote. */
export const settleShadow = Effect.fnUntraced(function* (folder: string, history: History) {
  const { files, open } = yield* readManifest(history.shadow);
  if (!open) return [];
  const place = yield* locate(folder, open.path);
  const now = existsSync(place.real) ? (yield* scan(place, false)).files : new Map<string, Copy>();

  const versions: Version[] = [];
  for (const [path, { stamp, mode }] of Object.entries(files)) {
    const current = now.get(path);
    if (!isWithin(open.path, path) || current?.stamp === stamp) continue;
    const read = (): Promise<Uint8Array> => readFile(copyOf(history.shadow, path));
    const same = current && (yield* keeping(async () => (await readFile(current.real)).equals(await read())));
    if (!same) versions.push({ path, mode, read, kind: current ? "replaced" : "deleted" });
  }
  yield* history.keep(open.task, versions);
  yield* writeManifest(history.shadow, { files });
  const replaced = new Set(versions.map(({ path }) => path));
  return [...now.keys()].filter((path) => replaced.has(path) || !Object.hasOwn(files, path));
});

interface Copy {
  readonly real: string;
  readonly stamp: string;
  readonly mode: number;
}

function scan(
  start: Place,
  limited = true,
): Effect.Effect<{ files: Map<string, Copy>; readOnly: string[] }, Rejected> {
  return keeping(async () => {
    if (!lstatSync(start.real).isDirectory() || start.path.split("/").includes(".git")) {
      throw new Rejected({ message: `${start.path} is not a folder that commands can run in.` });
    }
    const files = new Map<string, Copy>();
    const readOnly: string[] = [];
    let bytes = 0;
    for await (const { real, path, kind } of walk(start, new Set([".git"]))) {
      const stats = kind === "file" ? lstatSync(real, { throwIfNoEntry: false }) : undefined;
      const isGuarded = kind === "closed folder" ||
        (stats && (basename(path) === ".git" || stats.size > MAX_FILE_BYTES));
      if (isGuarded) readOnly.push(real);
      if (isGuarded || !stats) continue;
      files.set(path, { real, stamp: stampOf(stats), mode: stats.mode & 0o777 });
      bytes += stats.size;
      if (limited && (files.size > MAX_FILES || bytes > MAX_BYTES)) {
        throw new Rejected({
          message:
            "The folder is over 200,000 files or 5 GB, too much to keep for undoing. Give a smaller `folder`.",
        });
      }
    }
    return { files, readOnly };
  });
}

const refresh = Effect.fnUntraced(
  function* (shadow: string, open: NonNullable<Manifest["open"]>, current: Map<string, Copy>) {
    const files = new Map(Object.entries((yield* readManifest(shadow)).files));
    yield* keeping(async () => {
      await mkdir(shadow, { recursive: true, mode: 0o700 });
      for (const path of files.keys()) {
        if (!isWithin(open.path, path) || current.has(path)) continue;
        files.delete(path);
        await rm(copyOf(shadow, path), { force: true });
      }
      const stale = current.entries().filter(([path, { stamp }]) => files.get(path)?.stamp !== stamp);
      await Promise.all(Array.from({ length: 8 }, async () => {
        for (const [path, { real, stamp, mode }] of stale) {
          // A copy of a read-only file is read-only too, so it cannot be overwritten.
          if (files.has(path) || !(mode & 0o200)) await rm(copyOf(shadow, path), { force: true });
          await copyFile(real, copyOf(shadow, path), constants.COPYFILE_FICLONE);
          files.set(path, { stamp, mode });
        }
      }));
    });
    yield* writeManifest(shadow, { files: Object.fromEntries(files), open });
  },
);

/** A program can set a file's modification time back, but not its change time. */
function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

function copyOf(shadow: string, path: string): string {
  return join(shadow, createHash("sha256").update(path).digest("hex"));
}

function readManifest(shadow: string): Effect.Effect<Manifest, Rejected> {
  const path = join(shadow, "manifest.json");
  return existsSync(path)
    ? keeping(async () => Manifest.parse(JSON.parse(await readFile(path, "utf8"))))
    : Effect.succeed({ files: {} });
}

function writeManifest(shadow: string, manifest: Manifest): Effect.Effect<void, Rejected> {
  return keeping(() =>
    replaceFile(join(shadow, "manifest.json"), new TextEncoder().encode(JSON.stringify(manifest)), 0o600)
  );
}

function keeping<A>(work: () => Promise<A>): Effect.Effect<A, Rejected> {
  return onFiles("kept for undoing", work);
}
