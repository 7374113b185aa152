/** Lays the rest of the workspace around a draft, in such a way that no write to it lasts. */
import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  readdirSync,
  readlinkSync,
  utimesSync,
} from "node:fs";
import { mkdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { isWithin, mayWrite } from "../../../machines/brief.ts";
import { Rejected, type Staged } from "../tool.ts";
import { grantedEntries } from "./draft.ts";
import { linkOnTheWay } from "./links.ts";

/** Bubblewrap takes 9,000 arguments, and a mount needs up to four. */
const MAX_MOUNTS = 2000;
/** In a folder with more names than this, small files are copied, which takes no mount. */
const WIDE = 200;
const SMALL_BYTES = 2 ** 20;
const MAX_COPIED_BYTES = 2 ** 28;

export interface Site {
  readonly workspace: string;
  /** The folder that is mounted in the workspace's place. */
  readonly work: string;
  readonly paths: readonly string[];
  readonly staged: Staged | undefined;
  /** Whether small files beside the paths are always copies, which a command may overwrite. */
  readonly copies: boolean;
}

export interface Surroundings {
  /** Every folder but `.git` takes writes, which end with the command. */
  readonly overlaid: string[];
  readonly readOnly: string[];
  /** The paths that were laid out. They leave copies or empty files behind in `work`. */
  readonly shown: ReadonlySet<string>;
}

export async function surround({ workspace, work, paths, staged, copies }: Site): Promise<Surroundings> {
  const special = [...paths, ...staged?.paths ?? []];
  const [overlaid, readOnly]: [string[][], string[][]] = [[], []];
  const shown = new Set<string>();
  let copied = 0;

  function mount(source: string, path: string, isFolder: boolean): void {
    const target = join(workspace, path);
    const bound = ["--ro-bind", source, target];
    readOnly.push(bound);
    overlaid.push(
      isFolder && !path.split("/").includes(".git")
        ? ["--overlay-src", source, "--tmp-overlay", target]
        : bound,
    );
  }

  async function show(path: string, copy: boolean): Promise<void> {
    if (mayWrite({ paths: [...paths] }, path)) return;
    const source = join(staged?.paths.includes(path) ? staged.folder : workspace, path);
    const stats = lstatSync(source, { throwIfNoEntry: false });
    const below = special.filter((inner) => inner !== path && isWithin(path, inner));
    shown.add(path);
    if (below.length > 0) {
      const names = new Set([
        ...stats?.isDirectory() ? readdirSync(source) : [],
        ...below.map((inner) => posix.relative(path, inner).split("/")[0] ?? ""),
      ]);
      await mkdir(join(work, path), { recursive: true });
      for (const name of names) {
        if (shown.size % WIDE === 0) await setImmediate();
        await show(posix.join(path, name), copies || names.size > WIDE);
      }
    } else if (stats?.isSymbolicLink()) {
      for (const list of [overlaid, readOnly]) {
        list.push(["--symlink", readlinkSync(source), join(workspace, path)]);
      }
    } else if (
      copy && stats?.isFile() && stats.size <= SMALL_BYTES && copied < MAX_COPIED_BYTES &&
      copyWithTime(source, join(work, path))
    ) copied += stats.size;
    else if (stats?.isFile() || stats?.isDirectory()) mount(source, path, stats.isDirectory());
  }

  if (special.length > 0) await show(".", copies);
  else {
    mount(workspace, ".", true);
    if (existsSync(join(workspace, ".git"))) mount(join(workspace, ".git"), ".git", false);
  }
  for await (const { real, path, kind } of grantedEntries(workspace, paths)) {
    const isClosed = kind === "closed folder";
    if ((isClosed || (kind === "file" && posix.basename(path) === ".git")) && !linkOnTheWay(work, path)) {
      mount(real, path, isClosed);
    }
  }
  if (readOnly.length > MAX_MOUNTS) {
    throw new Rejected({
      message:
        "No command can run, because over 2,000 folders, links or large files lie beside the brief's paths. " +
        "The brief needs the folder that holds them as its path.",
    });
  }
  return { overlaid: overlaid.flat(), readOnly: readOnly.flat(), shown };
}

/** Build tools go by the time. A file that cannot be copied can still be mounted. */
function copyWithTime(from: string, to: string): boolean {
  try {
    const { atime, mtime } = lstatSync(from);
    copyFileSync(from, to, constants.COPYFILE_FICLONE);
    utimesSync(to, atime, mtime);
    return true;
  } catch {
    return false;
  }
}
