import { Buffer } from "node:buffer";
import { statSync } from "node:fs";
import { Effect } from "effect";
import * as z from "zod";
import { viewOf } from "./drafts/draft.ts";
import { defineTool, fingerprintOf, Rejected } from "./tool.ts";
import { loadFile, onDisk, saveFile } from "./workspace.ts";

const NOT_TEXT = /\.(pdf|docx?|xlsx?|pptx?|od[tsp]|png|jpe?g|gif|webp|zip|mp[34])$/i;

export const writeFile = defineTool({
  name: "write_file",
  description: "Create or replace a text file in the workspace. Parent folders are created.",
  args: z.object({ path: z.string().min(1), content: z.string() }),
  offeredTo: ["outcome", "child"],
  readOnly: false,
  effect: () => "repeatable",
  activity: ({ path }) => `Writing ${path}`,
  claims: ({ path }) => ({ path }),
  run: Effect.fnUntraced(function* ({ path: given, content }, context) {
    const { folder, path } = yield* viewOf(context, given, "write");
    if (NOT_TEXT.test(path)) {
      return yield* new Rejected({
        message: `${path} is not a text format, so text would ruin it. Use .md, .txt or .csv.`,
      });
    }
    const { place, old } = yield* onDisk(
      folder,
      path,
      (place) => Promise.resolve({ place, old: statSync(place.real, { throwIfNoEntry: false }) }),
    );
    const bytes = Buffer.from(content);
    const written = [fingerprintOf(place.path, bytes)];

    if (old?.isFile() && !context.draft) {
      const { bytes: before } = yield* loadFile(folder, path);
      const version = {
        path: place.path,
        kind: "replaced",
        mode: old.mode & 0o777,
        read: () => Promise.resolve(before),
      } as const;
      if (!bytes.equals(before)) yield* context.history.keep(context.task, [version], written);
    } else if (!old && !context.draft) {
      yield* context.history.keep(context.task, [], written);
    }
    yield* saveFile(folder, path, bytes);
    return {
      text: `Wrote ${bytes.length} bytes to ${place.path}.`,
      sources: [{ kind: "written", address: place.path }],
    };
  }),
});
