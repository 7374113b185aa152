/** Everything that Details shows of a task or a conversation. */
import * as z from "zod";
import type { Unit } from "./budget.ts";
import type { Decision } from "./decision.ts";
import type { Stamped, TaskOrder } from "./events.ts";
import { sendsOf } from "./evidence.ts";
import { textOf } from "./model.ts";
import type { Check } from "./result.ts";
import type { Step } from "./steps.ts";
import type { Progress, Task } from "./task.ts";
import type { Source } from "./tool.ts";

/** A file that a task replaced or deleted, and that can be put back as it was before. */
export const ChangedFile = z.object({
  path: z.string(),
  kind: z.enum(["replaced", "deleted"]),
  undone: z.boolean(),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

export const BudgetLine = z.object({
  recorded: z.number(),
  reserved: z.number(),
  remaining: z.number(),
  limit: z.number(),
});
export type BudgetLine = z.infer<typeof BudgetLine>;

export interface Details {
  readonly id: string;
  readonly conversationId: string;
  readonly title: string;
  /** Absent for a conversation, whose budget is the day's. */
  readonly task: Task | undefined;
  readonly order: TaskOrder | undefined;
  readonly model: string | undefined;
  readonly spend: Progress["spend"];
  readonly budget: Partial<Record<Unit, BudgetLine>>;
  readonly decisions: readonly Decision[];
  readonly checks: readonly Check[];
  readonly sources: readonly Source[];
  readonly changes: readonly ChangedFile[];
  readonly steps: readonly Step[];
}

/** The working set: what was really read, written and sent, each once. */
export function sourcesOf(events: readonly Stamped[]): Source[] {
  const recorded = events.flatMap((event) => "sources" in event ? event.sources ?? [] : []);
  const vouched = sendsOf(events).filter(({ receipt }) => receipt === "person")
    .map(({ review }): Source => ({ kind: "sent", address: review.target, title: "confirmed by you" }));
  return [...new Map([...recorded, ...vouched].map((source) => [JSON.stringify(source), source])).values()];
}

/** The latest text of unfinished work: an answer that a limit cut short, or the model's last words. */
export function workSoFar(events: readonly Stamped[]): string {
  const texts = events.map((event) =>
    event.type === "budget.spent"
      ? event.draft
      : event.type === "model.replied"
      ? textOf(event.reply)
      : undefined
  );
  return texts.findLast(Boolean) ?? "";
}
