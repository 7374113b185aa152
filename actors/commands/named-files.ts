/** Whether the files that work names are really there. */
import { statSync } from "node:fs";
import { Effect } from "effect";
import { viewOf } from "../../connectors/tools/drafts/draft.ts";
import type { ToolContext } from "../../connectors/tools/tool.ts";
import { locate } from "../../connectors/tools/workspace.ts";

/** A name also counts in whichever folder the work wrote it. */
export function absentFiles(
  context: ToolContext,
  names: readonly string[],
  written: readonly string[],
): Effect.Effect<string[]> {
  return Effect.filter(
    names,
    Effect.fnUntraced(function* (name) {
      for (const path of [name, ...written.filter((path) => path.endsWith(`/${name}`))]) {
        if (yield* isFile(context, path)) return false;
      }
      return true;
    }),
  );
}

function isFile(context: ToolContext, given: string): Effect.Effect<boolean> {
  return viewOf(context, given, "read").pipe(
    Effect.flatMap(({ folder, path }) => locate(folder, path)),
    Effect.flatMap(({ real }) => Effect.try(() => statSync(real).isFile())),
    Effect.orElseSucceed(() => false),
  );
}
