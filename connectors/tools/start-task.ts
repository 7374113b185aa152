import { Effect } from "effect";
import { Assignment } from "../../machines/tool.ts";
import { defineTool } from "./tool.ts";

export const startTask = defineTool({
  name: "start_task",
  description: "Start a job that runs in the background and reports its result in this conversation.",
  args: Assignment,
  offeredTo: ["conversation"],
  readOnly: false,
  effect: () => "repeatable",
  activity: () => "Starting a task",
  run: (assignment) => Effect.succeed({ runtime: { to: "start", assignment } }),
});
