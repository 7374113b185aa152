/** A task as people and programs see it, projected from its chart. */
import * as z from "zod";
import { TimedAmount } from "./budget.ts";
import type { Snapshot } from "./charts.ts";
import { Problem } from "./context.ts";

export const TaskState = z.enum([
  "queued",
  "working",
  "waiting",
  "scheduled",
  "paused",
  "complete",
  "partial",
  "failed",
  "stopped",
]);
export type TaskState = z.infer<typeof TaskState>;

/** How a reply or a task is getting on. */
export const Progress = z.object({
  activity: z.string().describe("The latest step, in words"),
  attempt: z.int().describe("The try of the current model call, from 1"),
  retry: z.object({ at: z.iso.datetime(), cause: z.string() }).nullable(),
  problem: Problem.nullable(),
  spend: TimedAmount.extend({
    estimated: z.boolean(),
    overrun: z.number().describe("Tokens by which calls exceeded their reservations"),
  }),
});
export type Progress = z.infer<typeof Progress>;

const TaskFields = z.object({
  id: z.string(),
  conversationId: z.string(),
  title: z.string(),
  state: TaskState,
  revision: z.int(),
  pauseRequested: z.boolean(),
  ...Progress.shape,
  resultId: z.string().nullable(),
  updatedAt: z.iso.datetime(),
});

export interface Task extends z.infer<typeof TaskFields> {
  children: Task[];
}
export const Task: z.ZodType<Task> = TaskFields.extend({ children: z.array(z.lazy(() => Task)) });

export function taskOf({ snapshot, updatedAt }: { snapshot: Snapshot; updatedAt: number }): Task {
  const { id, owner, title, revision, pauseRequested, result } = snapshot.context;
  return {
    id,
    conversationId: owner ?? "",
    title,
    state: stateOf(snapshot),
    revision,
    pauseRequested,
    ...progressOf(snapshot),
    resultId: result?.id ?? null,
    updatedAt: new Date(updatedAt).toISOString(),
    children: [],
  };
}

export function progressOf(snapshot: Snapshot): Progress {
  const { activity, attempt, retry, problem, spend: { until: _until, ...spend } } = snapshot.context;
  const within = (state: string): boolean =>
    snapshot.matches(`replying.${state}`) || snapshot.matches(`open.working.${state}`);
  return {
    activity: within("compacting") ? "Condensing earlier work" : activity,
    attempt,
    retry: retry && within("retrying") ? { at: new Date(retry.at).toISOString(), cause: retry.cause } : null,
    problem,
    spend,
  };
}

const STATE_WORDS: Record<TaskState, string> = {
  queued: "Queued",
  working: "Working",
  waiting: "Waiting for you",
  scheduled: "Scheduled",
  paused: "Paused",
  complete: "Complete",
  partial: "Partly done",
  failed: "Failed",
  stopped: "Stopped",
};

export function stateInWords(task: Task): string {
  return task.pauseRequested ? "Pause requested" : STATE_WORDS[task.state];
}

/** One line for a terminal or a model: the state, and what lies behind it. */
export function statusLine(task: Task): string {
  const detail = task.problem?.message ?? task.retry?.cause ??
    (task.state === "working" ? task.activity : "");
  const attempt = task.state === "working" && task.attempt > 1 ? `attempt ${task.attempt}` : "";
  return [stateInWords(task), attempt, detail].filter(Boolean).join(" · ");
}

export function hasEnded({ state }: Task): boolean {
  return ["complete", "partial", "failed", "stopped"].includes(state);
}

function stateOf(snapshot: Snapshot): TaskState {
  if (snapshot.matches("open.held")) return "waiting";
  const states = TaskState.options;
  return states.find((state) => snapshot.matches(state) || snapshot.matches(`open.${state}`)) ?? "working";
}
