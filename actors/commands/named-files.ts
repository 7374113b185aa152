/** Whether the files that work names are really there. */
import { statSync } from "node:fs";
import { posix } from "node:path";
import { Effect } from "effect";
import { viewOf } from "../../connectors/tools/drafts/draft.ts";
import type { ToolContext } from "../../connectors/tools/tool.ts";
import { locate } from "../../connectors/tools/workspace.ts";

/** A name also counts in whichever folder the work wrote it, and from any folder on the way to a child's paths. */
export function absentFiles(
  context: ToolContext,
  names: readonly string[],
  written: readonly string[],
): Effect.Effect<string[]> {
  const folders = new Set(context.draft ? [...context.draft.paths, ...written].flatMap(foldersTo) : []);
  return Effect.filter(
    names,
    Effect.fnUntraced(function* (name) {
      const nearby = [...folders].map((folder) => posix.join(folder, name));
      for (const path of [name, ...written.filter((path) => path.endsWith(`/${name}`)), ...nearby]) {
        if (yield* isFile(context, path)) return false;
      }
      return true;
    }),
  );
}

function foldersTo(path: string): string[] {
  return path.split("/").map((_, index, names) => names.slice(0, index + 1).join("/"));
}

function isFile(context: ToolContext, given: string): Effect.Effect<boolean> {
  return viewOf(context, given, "read").pipe(
    Effect.flatMap(({ folder, path }) => locate(folder, path)),
    Effect.flatMap(({ real }) => Effect.try(() => statSync(real).isFile())),
    Effect.orElseSucceed(() => false),
  );
}
