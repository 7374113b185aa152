import { Effect } from "effect";
import * as z from "zod";
import { visible } from "../../machines/review.ts";
import { runProcess } from "./commands/process.ts";
import { launchPlan, Sandbox } from "./commands/sandbox.ts";
import { withShadow } from "./commands/shadow.ts";
import { defineTool } from "./tool.ts";
import { locate } from "./workspace.ts";

const DEFAULT_SECONDS = 120;
const FILES_NAMED = 50;

export const runCommand = defineTool({
  name: "run_command",
  description: "Run a shell command in the workspace, with no network. .git is read-only.",
  args: z.object({
    command: z.string().trim().min(1).max(100_000).refine(
      (text) => !text.includes("\0"),
      "It holds a NUL character",
    ),
    folder: z.string().optional().describe("Run here, and change nothing outside it"),
    seconds: z.number().min(1).max(1800).optional().describe(`Time limit; ${DEFAULT_SECONDS} by default`),
  }),
  offeredTo: ["outcome"],
  readOnly: false,
  activity: () => "Running a command",

  review: Effect.fnUntraced(function* ({ command, folder = "." }) {
    const { missing } = yield* yield* Sandbox;
    return missing === undefined ? undefined : {
      sends: false,
      action: "Run a command",
      target: folder === "." ? "Your workspace folder" : `${folder}, in your workspace`,
      content: visible(command),
      reason:
        `There is no sandbox, because ${missing}. The command can reach the network and all of your files.`,
      cost: "None",
      scope: { key: `run ${folder} ${command}`, label: `Run “${visible(command)}” without a sandbox` },
    };
  }),

  run: Effect.fnUntraced(function* ({ command, folder = ".", seconds = DEFAULT_SECONDS }, context) {
    const [workspace, place] = [yield* locate(context.folder, "."), yield* locate(context.folder, folder)];
    const sandbox = yield* yield* Sandbox;
    const { value: { text, ok }, written } = yield* withShadow(
      context,
      place,
      (readOnly) =>
        runProcess(
          launchPlan(sandbox, { command, workspace: workspace.real, writable: place.real, readOnly }),
          seconds,
        ),
    );
    return {
      text,
      failed: ok ? undefined : true,
      sources: written.slice(0, FILES_NAMED).map((address) => ({ kind: "written", address })),
    };
  }),
});
