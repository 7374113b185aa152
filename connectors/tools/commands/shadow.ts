/**
 * Lets a command's changes be undone. A shadow copy of the folder is brought up to date before the command, at
 * the cost of only what changed since the last one. Afterwards, the copies of whatever it replaced or deleted go
 * to the history. The manifest names the command's task meanwhile, so a crash only delays that.
 */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { constants, existsSync, lstatSync } from "node:fs";
import { chmod, copyFile, mkdir, readFile, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { Effect, Semaphore } from "effect";
import * as z from "zod";
import { isWithin } from "../../../machines/brief.ts";
import { replaceFile } from "../atomic-write.ts";
import {
  fingerprintOf,
  type History,
  Rejected,
  type ToolContext,
  type Version,
  type Written,
} from "../tool.ts";
import { locate, onFiles, type Place } from "../workspace.ts";
import { setAsideGit } from "./new-git.ts";
import { emptySurvey, type Found, isUnchanged, isUnreadable, type Survey, survey } from "./survey.ts";

const Manifest = z.object({
  /** What each file looked like when it was copied. */
  files: z.array(z.object({ path: z.string(), stamp: z.string().optional(), mode: z.int() })),
  open: z.object({
    task: z.string(),
    path: z.string(),
    /** The identities of the `.git`s that were there. Without them, the command may make its own. */
    gits: z.array(z.string()).optional(),
    /** What was not copied, and so cannot be told from the command's own work. */
    guarded: z.array(z.string()),
  }).optional(),
});
type Manifest = z.infer<typeof Manifest>;

export interface Settled {
  readonly written: readonly string[];
  /** Sentences for the model. */
  readonly notes: readonly string[];
}

const NOTHING: Settled = { written: [], notes: [] };

/** There is one manifest, so commands take turns even where their claims do not overlap. */
const turns = Semaphore.makeUnsafe(1);

/** `run` is told what it must keep read-only: git's data, and whatever could not be copied. */
export function withShadow<A>(
  { folder, task, history }: ToolContext,
  { place, confined }: { readonly place: Place; readonly confined: boolean },
  run: (readOnly: readonly string[]) => Effect.Effect<A, Rejected>,
): Effect.Effect<Settled & { readonly value: A }, Rejected> {
  return turns.withPermit(Effect.gen(function* () {
    yield* settleShadow(folder, history);
    const before = yield* surveyBefore(place);
    const { files, unreadable } = yield* refresh(history.shadow, place, before.files);
    const guarded = outermost([...before.guarded, ...unreadable]);
    const gits = confined ? before.gits.map(({ identity }) => identity) : undefined;
    const open = { task, path: place.path, gits, guarded: guarded.map(({ path }) => path) };
    yield* writeManifest(history.shadow, { files, open });

    const settle = settleShadow(folder, history, "at once").pipe(
      // The copies stay in the shadow, and no other command runs until they are kept.
      Effect.catch(({ message }) => Effect.as(Effect.logWarning(message), NOTHING)),
    );
    const value = yield* Effect.onError(run(guarded.map(({ real }) => real)), () => settle);
    const { written, notes } = yield* settle;
    const locked = [...confined ? before.obscure : []].slice(0, 5).map((path) =>
      `The folder "${path}" is read-only: it holds a name that is not UTF-8, or an entry closed to Vak.`
    );
    return { value, written, notes: [...locked, ...notes] };
  }));
}

/**
 * Keeps what the last command replaced or deleted, if that is still to do. When that happens late, the person may
 * have been at work too, so no file is taken for the task's own.
 */
export const settleShadow = Effect.fnUntraced(
  function* (
    folder: string,
    history: History,
    when: "at once" | "late" = "late",
  ): Effect.fn.Return<Settled, Rejected> {
    const { files, open } = yield* readManifest(history.shadow);
    if (!open) return NOTHING;
    const now = yield* surveyAfter(folder, open.path);
    const notes = now.gits.filter(({ identity }) => open.gits?.includes(identity) === false).map(setAsideGit);
    if (when === "late") yield* Effect.forEach(notes, (note) => Effect.logWarning(note));

    const copied = files.filter(({ path }) => isWithin(open.path, path));
    const versions = yield* keeping(() => displaced(history.shadow, copied, now));
    const replaced = new Set(versions.map(({ path }) => path));
    const [known, guarded] = [new Set(copied.map(({ path }) => path)), new Set(open.guarded)];
    const written = [...now.files.values()].filter(({ path }) =>
      replaced.has(path) || !(known.has(path) || liesIn(guarded, path))
    );
    const own = when === "late" || now.tooLarge ? [] : yield* keeping(() => fingerprints(written));
    yield* history.keep(open.task, versions, own);
    yield* writeManifest(history.shadow, { files });
    return { written: written.map(({ path }) => path), notes };
  },
);

function surveyBefore(place: Place): Effect.Effect<Survey, Rejected> {
  return keeping(async () => {
    if (!lstatSync(place.real).isDirectory() || place.path.split("/").includes(".git")) {
      throw new Rejected({ message: `${place.path} is not a folder that commands can run in.` });
    }
    const found = await survey(place, "within limits");
    if (!found.tooLarge) return found;
    throw new Rejected({
      message:
        "The folder is over 200,000 files or 5 GB, too much to keep for undoing. Give a smaller `folder`.",
    });
  });
}

/** A folder that is gone or closed has lost all of its files. */
const surveyAfter = Effect.fnUntraced(function* (folder: string, path: string) {
  const place = yield* Effect.catchTag(locate(folder, path), "Rejected", () => Effect.undefined);
  const found = place?.path === path ? yield* keeping(() => ifReadable(survey(place, "whole"))) : undefined;
  return found ?? emptySurvey();
});

/** A file that can no longer be read counts as replaced. */
async function displaced(shadow: string, copied: Manifest["files"], now: Survey): Promise<Version[]> {
  const versions: Version[] = [];
  for (const { path, stamp, mode } of copied) {
    const current = now.files.get(path);
    if (isUnchanged({ stamp }, current) || !existsSync(copyOf(shadow, path))) continue;
    const read = (): Promise<Uint8Array> => readFile(copyOf(shadow, path));
    const bytes = current && await ifReadable(readFile(current.real));
    if (bytes && Buffer.compare(bytes, await read()) === 0) continue;
    versions.push({ path, mode, read, kind: now.seen.has(path) ? "replaced" : "deleted" });
  }
  return versions;
}

async function fingerprints(files: readonly Found[]): Promise<Written[]> {
  const written: Written[] = [];
  for (const { path, real } of files) {
    const bytes = await ifReadable(readFile(real));
    if (bytes) written.push(fingerprintOf(path, bytes));
  }
  return written;
}

const refresh = Effect.fnUntraced(function* (shadow: string, place: Place, current: Map<string, Found>) {
  const files = new Map((yield* readManifest(shadow)).files.map((file) => [file.path, file]));
  const unreadable: Place[] = [];
  yield* keeping(async () => {
    await mkdir(shadow, { recursive: true, mode: 0o700 });
    for (const path of files.keys()) {
      if (!isWithin(place.path, path) || current.has(path)) continue;
      files.delete(path);
      await rm(copyOf(shadow, path), { force: true });
    }
    const stale = current.values().filter((file) =>
      !isUnchanged(files.get(file.path), file) || !existsSync(copyOf(shadow, file.path))
    );
    await Promise.all(Array.from({ length: 8 }, async () => {
      for (const file of stale) {
        const { path, stamp, mode } = file;
        files.delete(path);
        if (await copy(file, copyOf(shadow, path))) files.set(path, { path, stamp, mode });
        else unreadable.push(file);
      }
    }));
  });
  return { files: [...files.values()], unreadable };
});

/** A copy takes the file's mode, which could keep Vak from reading or overwriting it. */
async function copy({ real, mode }: Found, to: string): Promise<boolean> {
  if (existsSync(to)) await rm(to);
  const copied = await ifReadable(copyFile(real, to, constants.COPYFILE_FICLONE).then(() => true));
  if (copied && !(mode & 0o400)) await chmod(to, 0o600);
  return copied ?? false;
}

function outermost(places: readonly Place[]): Place[] {
  const paths = new Set(places.map(({ path }) => path));
  return places.filter(({ path }) => path === "." || !liesIn(paths, posix.dirname(path)));
}

function liesIn(paths: ReadonlySet<string>, path: string): boolean {
  return paths.has(path) || (path !== "." && liesIn(paths, posix.dirname(path)));
}

function ifReadable<A>(reading: Promise<A>): Promise<A | undefined> {
  return reading.catch((error) => isUnreadable(error) ? undefined : Promise.reject(error));
}

function copyOf(shadow: string, path: string): string {
  return join(shadow, createHash("sha256").update(path).digest("hex"));
}

function readManifest(shadow: string): Effect.Effect<Manifest, Rejected> {
  const path = join(shadow, "copies.json");
  return existsSync(path)
    ? keeping(async () => Manifest.parse(JSON.parse(await readFile(path, "utf8"))))
    : Effect.succeed({ files: [] });
}

function writeManifest(shadow: string, manifest: Manifest): Effect.Effect<void, Rejected> {
  return keeping(() =>
    replaceFile(join(shadow, "copies.json"), new TextEncoder().encode(JSON.stringify(manifest)), 0o600)
  );
}

function keeping<A>(work: () => Promise<A>): Effect.Effect<A, Rejected> {
  return onFiles("kept for undoing", work);
}
