/** The tools by which a conversation's one model turn says how a message relates to existing work. */
import { Effect } from "effect";
import * as z from "zod";
import { Amendment } from "../../machines/tool.ts";
import { defineTool } from "./tool.ts";

const forConversation = {
  offeredTo: ["conversation"],
  readOnly: false,
  effect: () => "repeatable" as const,
} as const;
const OfTask = z.object({ task: z.string() });

export const reviseTask = defineTool({
  ...forConversation,
  name: "revise_task",
  description: "Pass a follow-up or correction to a task, running or finished.",
  args: Amendment,
  activity: () => "Changing a task",
  run: (amendment) => Effect.succeed({ runtime: { to: "revise", amendment } }),
});

export const stopTask = defineTool({
  ...forConversation,
  name: "stop_task",
  description: "Cancel a task. Finished results stay.",
  args: OfTask,
  activity: () => "Stopping a task",
  run: ({ task }) => Effect.succeed({ runtime: { to: "stop", task } }),
});

export const taskStatus = defineTool({
  ...forConversation,
  name: "task_status",
  description: "Read what is on record about a task. Changes nothing.",
  args: OfTask,
  activity: () => "Looking at a task",
  run: ({ task }) => Effect.succeed({ runtime: { to: "report", task } }),
});

export const clarify = defineTool({
  ...forConversation,
  name: "clarify",
  description: "Let the person pick which task their message is for.",
  args: z.object({}),
  activity: () => "Asking which task you mean",
  run: () => Effect.succeed({ runtime: { to: "clarify" } }),
});
