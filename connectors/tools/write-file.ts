import { Effect } from "effect";
import * as z from "zod";
import { defineTool } from "./tool.ts";
import { locate, saveFile } from "./workspace.ts";

export const writeFile = defineTool({
  name: "write_file",
  description: "Create or replace a text file in the workspace. Parent folders are created.",
  args: z.object({ path: z.string().min(1), content: z.string() }),
  offeredTo: ["outcome"],
  readOnly: false,
  activity: ({ path }) => `Writing ${path}`,
  run: Effect.fnUntraced(function* ({ path, content }, { folder }) {
    const place = yield* locate(folder, path);
    const bytes = new TextEncoder().encode(content);
    yield* saveFile(folder, path, bytes);
    return {
      text: `Wrote ${bytes.length} bytes to ${place.path}.`,
      source: { kind: "written", address: place.path },
    };
  }),
});
