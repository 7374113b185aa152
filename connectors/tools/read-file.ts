import { Effect } from "effect";
import * as z from "zod";
import { readDocument } from "./documents/document.ts";
import { viewOf } from "./drafts/draft.ts";
import { defineTool } from "./tool.ts";
import { loadFile } from "./workspace.ts";

export const readFile = defineTool({
  name: "read_file",
  description: "Read a workspace file: text, PDF, DOCX or an image.",
  args: z.object({ path: z.string().min(1) }),
  offeredTo: ["conversation", "outcome", "child"],
  readOnly: true,
  activity: ({ path }) => `Reading ${path}`,
  claims: ({ path }) => ({ path }),
  run: Effect.fnUntraced(function* (args, context) {
    const { folder, path } = yield* viewOf(context, args.path, "read");
    const file = yield* loadFile(folder, path);
    const content = yield* readDocument(file.bytes, file.path);
    return { ...content, sources: [{ kind: "file", address: file.path }] };
  }),
});
