/** A person's workspace files, under the same path rule that binds the tools. */
import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { Effect, Option } from "effect";
import { loadFile, saveFile } from "../../connectors/tools/workspace.ts";
import { Refusal, unknown } from "../../machines/refusal.ts";
import type { Address } from "../../storage/actors.ts";
import { readBlob } from "../../storage/blobs.ts";
import { Home } from "../../storage/home.ts";
import { markUndone, readVersions } from "../../storage/versions.ts";
import { readTask } from "../projections.ts";
import type { Operation } from "../services.ts";

export function readWorkspaceFile(path: string): Operation<{ name: string; bytes: Uint8Array }> {
  return Home.use(({ files }) => loadFile(files, path)).pipe(
    Effect.map((file) => ({ name: basename(file.path), bytes: file.bytes })),
    Effect.mapError(({ message }) => new Refusal({ reason: "unknown", message })),
  );
}

/**
 * Puts back one file, or all, as the task found them. What stands there now may hold the person's later edits, so it
 * is moved to `undone/` and not lost.
 */
export const undoChanges = Effect.fnUntraced(
  function* (task: Address, only?: string) {
    yield* readTask(task);
    const { files } = yield* Home;
    const versions = (yield* readVersions(task)).filter(({ path }) => only === undefined || path === only);
    if (only !== undefined && versions.length === 0) return yield* unknown("changed file", only);

    for (const { path, blob, mode } of versions.filter(({ undone }) => !undone)) {
      const before = yield* readBlob(task.access, blob);
      const current = yield* Effect.option(loadFile(files, path));
      if (Option.isSome(current) && !Buffer.from(current.value.bytes).equals(before)) {
        yield* saveFile(files, `undone/${task.id}/${path}`, current.value.bytes);
      }
      yield* saveFile(files, path, before, mode);
      yield* markUndone(task, path);
    }
  },
  Effect.catchTag(
    "Rejected",
    ({ message }) => new Refusal({ reason: "conflict", message: `It could not be put back: ${message}` }),
  ),
);
