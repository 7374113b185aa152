import { Effect } from "effect";
import * as z from "zod";
import { visible } from "../../machines/review.ts";
import { runProcess } from "./commands/process.ts";
import { Sandbox, sandboxed, unconfined } from "./commands/sandbox.ts";
import { withShadow } from "./commands/shadow.ts";
import { runInDraft } from "./drafts/draft-command.ts";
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
  offeredTo: ["outcome", "child"],
  readOnly: false,
  activity: ({ command }) => `Running ${visible(command.split("\n")[0] ?? "")}`,
  claims: ({ folder = "." }) => ({ path: folder }),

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
    if (context.draft) {
      const { text, ok } = yield* runInDraft(context, context.draft, { command, folder, seconds });
      return { text, failed: ok ? undefined : true };
    }
    const [{ real: workspace }, place] = [
      yield* locate(context.folder, "."),
      yield* locate(context.folder, folder),
    ];
    const { missing } = yield* yield* Sandbox;
    const site = { place, confined: missing === undefined };
    const { value: { text, ok }, written, notes } = yield* withShadow(context, site, (readOnly) => {
      const mounts = [
        "--ro-bind",
        workspace,
        workspace,
        "--bind",
        place.real,
        place.real,
        ...readOnly.flatMap((path) => ["--ro-bind-try", path, path]),
      ];
      return runProcess(
        (missing ? unconfined : sandboxed)({ command, workspace, cwd: place.real, mounts }),
        seconds,
      );
    });
    return {
      text: [text, ...notes].join("\n"),
      failed: ok ? undefined : true,
      sources: written.slice(0, FILES_NAMED).map((address) => ({ kind: "written", address })),
    };
  }),
});
