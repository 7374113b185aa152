/** The tools between a task and its children. */
import { Effect } from "effect";
import * as z from "zod";
import { Brief, BRIEFS_AT_ONCE } from "../../machines/brief.ts";
import { Question } from "../../machines/tool.ts";
import { defineTool } from "./tool.ts";

const forTask = { offeredTo: ["outcome"], readOnly: false, effect: () => "repeatable" as const } as const;

export const delegate = defineTool({
  ...forTask,
  name: "delegate",
  description:
    "Hand parts of the job to helpers that work at once. Returns when all have ended, one asks, or the task changes.",
  args: z.object({ briefs: z.array(Brief).min(1).max(BRIEFS_AT_ONCE) }),
  activity: () => "Briefing helpers",
  run: ({ briefs }) => Effect.succeed({ runtime: { to: "delegate", briefs } }),
});

export const answerChild = defineTool({
  ...forTask,
  name: "answer_child",
  description: "Answer or redirect a helper, then wait for the helpers again.",
  args: z.object({ child: z.string(), answer: z.string().trim().min(1) }),
  activity: () => "Answering a helper",
  run: ({ child, answer }) => Effect.succeed({ runtime: { to: "direct", child, text: answer } }),
});

export const stopChild = defineTool({
  ...forTask,
  name: "stop_child",
  description: "Stop a helper, or drop a failed one, whose part is no longer needed.",
  args: z.object({ child: z.string() }),
  activity: () => "Stopping a helper",
  run: ({ child }) => Effect.succeed({ runtime: { to: "direct", child } }),
});

export const askParent = defineTool({
  name: "ask_parent",
  description: "Ask the task that briefed you one question, and wait for the answer.",
  args: Question.pick({ question: true }),
  offeredTo: ["child"],
  readOnly: true,
  activity: () => "Asking a question",
  run: (question) => Effect.succeed({ ask: question }),
});
