/**
 * Runs a command for a child. Its draft is mounted where the workspace is, amid everything else that the workspace
 * holds. Whatever the command writes outside the brief's paths is refused or thrown away.
 */
import { existsSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { Effect } from "effect";
import { isWithin, mayWrite } from "../../../machines/brief.ts";
import { type Ended, runProcess } from "../commands/process.ts";
import { Sandbox, sandboxed } from "../commands/sandbox.ts";
import { type Draft, Rejected, type ToolContext } from "../tool.ts";
import { locate, onFiles } from "../workspace.ts";
import { copyDelivered } from "./delivery.ts";
import { type Edit, prepareDraft } from "./draft.ts";
import { type Site, surround, type Surroundings } from "./surroundings.ts";

const TRIAL_SECONDS = 30;

interface Command {
  readonly command: string;
  readonly folder?: string;
  readonly seconds: number;
}

export const runInDraft = Effect.fnUntraced(function* (
  context: ToolContext,
  draft: Draft,
  command: Command,
): Effect.fn.Return<Ended, Rejected> {
  yield* needSandbox;
  const work = yield* prepareDraft(context, draft);
  const clear = onFiles("cleared", () => clearOutside(work, draft, "."));
  yield* clear;
  const { shown, ...ended } = yield* runAmid(context, { work, paths: draft.paths, copies: false }, command);

  const strays = (yield* clear).filter((path) => !shown.has(path));
  return strays.length === 0
    ? ended
    : { ...ended, text: `${ended.text}\n\nThrown away, as outside the brief: ${strays.join(", ")}` };
});

/** The command sees the original with these edits and nothing else of the draft, and leaves nothing behind. */
export const runOnEdits = Effect.fnUntraced(function* (
  context: ToolContext,
  draft: Draft,
  edits: readonly Edit[],
  command: Command,
): Effect.fn.Return<Ended, Rejected> {
  yield* needSandbox;
  const work = `${draft.root}.${crypto.randomUUID()}`;
  return yield* onFiles("copied for the check", () => copyDelivered(draft, edits, work)).pipe(
    Effect.andThen(runAmid(context, { work, paths: draft.paths, copies: true }, command)),
    Effect.ensuring(Effect.ignore(onFiles("cleared", () => rm(work, { recursive: true, force: true })))),
  );
});

const needSandbox: Effect.Effect<void, Rejected> = Effect.gen(function* () {
  const { missing } = yield* yield* Sandbox;
  if (missing) {
    return yield* new Rejected({ message: `A helper cannot run commands here, because ${missing}.` });
  }
});

const runAmid = Effect.fnUntraced(function* (
  context: ToolContext,
  site: Omit<Site, "workspace" | "staged">,
  { command, folder = ".", seconds }: Command,
): Effect.fn.Return<Ended & Pick<Surroundings, "shown">, Rejected> {
  const { real: workspace } = yield* locate(context.folder, ".");
  const { real: cwd } = yield* locate(context.folder, folder);
  const { overlaid, readOnly, shown } = yield* onFiles(
    "shown to the command",
    () => surround({ ...site, workspace, staged: context.staged }),
  );
  const run = (command: string, mounts: string[], seconds: number): Effect.Effect<Ended, Rejected> =>
    runProcess(
      sandboxed({ command, workspace, cwd, mounts: ["--bind", site.work, workspace, ...mounts] }),
      seconds,
    );

  // Overlays depend on bubblewrap's version, the kernel and each folder's file system, so only a trial can tell.
  const overlays = overlaid.includes("--tmp-overlay") && (yield* run("true", overlaid, TRIAL_SECONDS)).ok;
  return { ...yield* run(command, overlays ? overlaid : readOnly, seconds), shown };
});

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
