/** Hands a person a file from their workspace, under the same path rule that binds the tools. */
import { basename } from "node:path";
import { Effect } from "effect";
import { loadFile } from "../../connectors/tools/workspace.ts";
import { Refusal } from "../../machines/refusal.ts";
import { Home } from "../../storage/home.ts";
import type { Operation } from "../services.ts";

export function readWorkspaceFile(path: string): Operation<{ name: string; bytes: Uint8Array }> {
  return Home.use(({ files }) => loadFile(files, path)).pipe(
    Effect.map((file) => ({ name: basename(file.path), bytes: file.bytes })),
    Effect.mapError(({ message }) => new Refusal({ reason: "unknown", message })),
  );
}
