/**
 * A child never writes in the workspace. It gets a private copy of the paths in its brief, `work`, beside an
 * untouched one, `base`. What it really changed is the difference between the two.
 */
import { constants, existsSync, lstatSync, readFileSync } from "node:fs";
import { copyFile, mkdir, readlink, rename, rm, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Effect } from "effect";
import { isWithin, mayWrite } from "../../../machines/brief.ts";
import { type Draft, Rejected, type Staged, type ToolContext } from "../tool.ts";
import { type Entry, walk } from "../walk.ts";
import { locate, onFiles } from "../workspace.ts";

const MAX_FILES = 20_000;
const MAX_BYTES = 2 ** 30;

export interface Edit {
  readonly path: string;
  readonly before: Uint8Array | undefined;
  readonly after: Uint8Array | undefined;
  readonly mode: number;
}

/** Which folder stands for the workspace when a file tool uses this path. */
export const viewOf = Effect.fnUntraced(
  function* (context: ToolContext, given: string, use: "read" | "write") {
    const { folder, draft, staged } = context;
    if (!draft && !staged) return { folder, path: given };
    const { path } = yield* locate(folder, given);
    if (draft && mayWrite(draft, path)) return { folder: yield* prepareDraft(context, draft), path };
    if (use === "read") return { folder: staged?.paths.includes(path) ? staged.folder : folder, path };

    if (draft) {
      return yield* new Rejected({
        message: `${path} is outside your brief. You may write only in: ${
          draft.paths.join(", ") || "nowhere"
        }.`,
      });
    }
    if (staged?.paths.includes(path)) {
      return yield* new Rejected({
        message: `A helper's change to ${path} waits to be applied. Delegate any further edit.`,
      });
    }
    return { folder, path };
  },
);

/** Makes the copies the first time that they are needed, whole or not at all. Returns the `work` folder. */
export function prepareDraft(
  { folder, staged }: ToolContext,
  { root, paths }: Draft,
): Effect.Effect<string, Rejected> {
  return onFiles("copied for this helper", async () => {
    if (existsSync(root)) return join(root, "work");
    const unfinished = `${root}.${crypto.randomUUID()}`;
    try {
      await copyGranted(Deno.realPathSync(folder), paths, staged, join(unfinished, "base"));
      await copyGranted(join(unfinished, "base"), paths, undefined, join(unfinished, "work"));
      if (!existsSync(root)) await rename(unfinished, root);
    } finally {
      await rm(unfinished, { recursive: true, force: true });
    }
    return join(root, "work");
  });
}

/** Every file that differs, tracked by git or not. */
export function editsIn({ root, paths }: Draft): Effect.Effect<Edit[], Rejected> {
  return onFiles("compared", async () => {
    const [base, work] = await Promise.all(["base", "work"].map(async (side) => {
      const entries = await Array.fromAsync(grantedEntries(join(root, side), paths));
      return new Map(entries.filter(({ kind }) => kind === "file").map(({ path, real }) => [path, real]));
    }));
    return [...new Set([...base?.keys() ?? [], ...work?.keys() ?? []])].sort().flatMap((path) => {
      const [old, now] = [base?.get(path), work?.get(path)];
      const [before, after] = [old, now].map((real) => real ? readFileSync(real) : undefined);
      return before && after && before.equals(after)
        ? []
        : { path, before, after, mode: lstatSync(now ?? old ?? "").mode & 0o777 };
    });
  });
}

/** Folders such as `.git` and `node_modules` come as one closed entry, and are never copied. */
export async function* grantedEntries(folder: string, paths: readonly string[]): AsyncGenerator<Entry> {
  for (
    const path of paths.filter((path) => !paths.some((other) => other !== path && isWithin(other, path)))
  ) {
    const place = { real: join(folder, path), path };
    const stats = isReachable(folder, path) ? lstatSync(place.real, { throwIfNoEntry: false }) : undefined;
    if (stats?.isSymbolicLink()) yield { ...place, kind: "link" };
    if (stats?.isDirectory()) yield { ...place, kind: "folder" };
    if (stats?.isDirectory() || stats?.isFile()) yield* walk(place);
  }
}

/** A command could have put a link in place of a parent folder, and what lies behind that is not the draft's. */
function isReachable(folder: string, path: string): boolean {
  const parent = dirname(path);
  return parent === "." ||
    (isReachable(folder, parent) &&
      lstatSync(join(folder, parent), { throwIfNoEntry: false })?.isDirectory() === true);
}

export async function copyGranted(
  from: string,
  paths: readonly string[],
  staged: Staged | undefined,
  to: string,
): Promise<void> {
  await mkdir(to, { recursive: true, mode: 0o700 });
  let [files, bytes] = [0, 0];
  for await (const { real, path, kind } of grantedEntries(from, paths)) {
    await mkdir(join(to, kind === "folder" ? path : dirname(path)), { recursive: true });
    if (kind === "link") await symlink(await readlink(real), join(to, path));
    if (kind !== "file" || path.split("/").includes(".git")) continue;
    bytes += lstatSync(real).size;
    if (++files > MAX_FILES || bytes > MAX_BYTES) {
      throw new Rejected({
        message: "The brief's paths hold over 20,000 files or 1 GB. It needs narrower ones.",
      });
    }
    await copyFile(real, join(to, path), constants.COPYFILE_FICLONE);
  }
  for (const path of staged?.paths.filter((path) => mayWrite({ paths: [...paths] }, path)) ?? []) {
    await rm(join(to, path), { force: true });
    if (!existsSync(join(staged?.folder ?? "", path))) continue;
    await mkdir(dirname(join(to, path)), { recursive: true });
    await copyFile(join(staged?.folder ?? "", path), join(to, path));
  }
}
