/**
 * Runs a command for a child. Its draft is mounted where the workspace is, and everything else that the workspace
 * holds is mounted into it read-only. Whatever the command still makes outside the brief's paths is thrown away.
 */
import { existsSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { Effect } from "effect";
import { isWithin, mayWrite } from "../../../machines/brief.ts";
import { type Ended, runProcess } from "../commands/process.ts";
import { Sandbox, sandboxed } from "../commands/sandbox.ts";
import { type Draft, Rejected, type ToolContext } from "../tool.ts";
import { locate, onFiles } from "../workspace.ts";
import { grantedEntries, prepareDraft } from "./draft.ts";

export const runInDraft = Effect.fnUntraced(function* (
  context: ToolContext,
  draft: Draft,
  { command, folder = ".", seconds }: { command: string; folder?: string; seconds: number },
): Effect.fn.Return<Ended, Rejected> {
  const { missing } = yield* yield* Sandbox;
  if (missing) {
    return yield* new Rejected({ message: `A helper cannot run commands here, because ${missing}.` });
  }
  const [{ real: workspace }, cwd] = [
    yield* locate(context.folder, "."),
    yield* locate(context.folder, folder),
  ];
  const work = yield* prepareDraft(context, draft);

  const shown = new Set<string>();
  const clear = onFiles("cleared", () => clearOutside(work, draft, "."));
  const mounts = yield* Effect.andThen(
    clear,
    onFiles("shown to the command", () => surroundings(workspace, context, draft, shown)),
  );
  const ended = yield* runProcess(
    sandboxed({ command, workspace, cwd: cwd.real, mounts: ["--bind", work, workspace, ...mounts] }),
    seconds,
  );

  const strays = (yield* clear).filter((path) => !shown.has(path));
  return strays.length === 0
    ? ended
    : { ...ended, text: `${ended.text}\n\nThrown away, as outside the brief: ${strays.join(", ")}` };
});

/** The mounts that complete the draft. `shown` collects their paths, for which bubblewrap leaves empty files behind. */
async function surroundings(
  workspace: string,
  { staged }: ToolContext,
  draft: Draft,
  shown: Set<string>,
): Promise<string[]> {
  const special = [...draft.paths, ...staged?.paths ?? []];
  const mounts: string[] = [];

  function show(path: string): void {
    if (mayWrite(draft, path)) return;
    const [target, source] = [
      join(workspace, path),
      join(staged?.paths.includes(path) ? staged.folder : workspace, path),
    ];
    const stats = lstatSync(source, { throwIfNoEntry: false });
    shown.add(path);
    if (special.some((inner) => inner !== path && isWithin(path, inner))) {
      const below = special.filter((inner) => isWithin(path, inner)).map((inner) =>
        posix.relative(path, inner).split("/")[0] ?? ""
      );
      if (path !== ".") mounts.push("--dir", target);
      for (const name of new Set([...stats?.isDirectory() ? readdirSync(source) : [], ...below])) {
        show(posix.join(path, name));
      }
    } else if (stats?.isSymbolicLink()) mounts.push("--symlink", readlinkSync(source), target);
    else if (stats?.isFile() || stats?.isDirectory()) mounts.push("--ro-bind", source, target);
  }

  if (special.length === 0) return ["--ro-bind", workspace, workspace];
  show(".");
  for await (const { real, path, kind } of grantedEntries(workspace, draft.paths)) {
    if (kind === "closed folder" || (kind === "file" && posix.basename(path) === ".git")) {
      mounts.push("--ro-bind", real, real);
    }
  }
  return mounts;
}

/** Leaves only the brief's paths and the folders above them, and returns what it removed. */
async function clearOutside(work: string, draft: Draft, path: string): Promise<string[]> {
  if (mayWrite(draft, path) || !existsSync(join(work, path))) return [];
  const removed = [];
  for (const entry of readdirSync(join(work, path), { withFileTypes: true })) {
    const inner = posix.join(path, entry.name);
    if (mayWrite(draft, inner)) continue;
    if (entry.isDirectory() && draft.paths.some((granted) => isWithin(inner, granted))) {
      removed.push(...await clearOutside(work, draft, inner));
    } else {
      await rm(join(work, inner), { recursive: true, force: true });
      removed.push(inner);
    }
  }
  return removed;
}
