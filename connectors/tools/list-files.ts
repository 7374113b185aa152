import { Effect } from "effect";
import * as z from "zod";
import { viewOf } from "./drafts/draft.ts";
import { walkView } from "./drafts/walk-view.ts";
import { type Content, defineTool, type ToolContext } from "./tool.ts";
import { label } from "./walk.ts";
import { onDisk, type Place } from "./workspace.ts";

const MAX_SHOWN = 200;

/** Every name directly in the folder is shown up to this many, as no deeper listing could reveal them. */
const MAX_DIRECT = 5000;

export const listFiles = defineTool({
  name: "list_files",
  description: "List the files in the workspace, or in one of its folders.",
  args: z.object({ path: z.string().optional() }),
  offeredTo: ["conversation", "outcome", "child"],
  readOnly: true,
  activity: ({ path }) => path && path !== "." ? `Listing ${path}` : "Listing the files",
  run: ({ path = "." }, context) =>
    Effect.flatMap(
      viewOf(context, path, "read"),
      (view) => onDisk(view.folder, view.path, (start) => list(context, start)),
    ),
});

async function list(context: ToolContext, start: Place): Promise<Content> {
  const prefix = start.path === "." ? "" : `${start.path}/`;
  const lines: string[] = [];

  for await (const entry of walkView(context, start)) {
    const direct = !entry.path.includes("/", prefix.length);
    if (lines.length >= (direct ? MAX_DIRECT : MAX_SHOWN)) {
      return { text: `${lines.sort().join("\n")}\n\nThere is more. List one folder, or use search_files.` };
    }
    lines.push(label(entry));
  }
  return { text: lines.sort().join("\n") || "The folder is empty." };
}
