/** A task's journal as the steps that a person can follow under Details. */
import type { Stamped, TaskOrder } from "./events.ts";
import type { Task } from "./task.ts";

export interface TaskDetails {
  readonly task: Task;
  readonly order: TaskOrder | undefined;
  readonly model: string | undefined;
  readonly steps: readonly TaskStep[];
}

export interface TaskStep {
  readonly at: string;
  readonly text: string;
  /** What came of it, where that is worth a line. */
  readonly note?: string;
  readonly failed?: boolean;
}

export function stepsOf(events: readonly Stamped[]): TaskStep[] {
  const activities = new Map<string, string>();
  return events.flatMap((event) => {
    if (event.type === "model.replied") {
      event.calls.forEach(({ id, activity }) => activities.set(id, activity));
    }
    const step = stepOf(event, activities);
    return step ? { at: new Date(event.at).toISOString(), ...step } : [];
  });
}

const PLAIN: Partial<Record<Stamped["type"], string>> = {
  "task.requested": "Accepted",
  "context.compacted": "Condensed earlier work to make room",
  "pause.requested": "You asked for a pause",
  "resume.requested": "You resumed it",
  "retry.requested": "You asked for another try",
  "stop.requested": "You stopped it",
  "result.published": "Delivered the result",
};

function stepOf(event: Stamped, activities: ReadonlyMap<string, string>): Omit<TaskStep, "at"> | undefined {
  switch (event.type) {
    case "tool.finished": {
      const searched = event.source?.kind === "search"
        ? `The query went to ${event.source.address}.`
        : undefined;
      const note = event.failed ? event.text.slice(0, 400) : searched;
      return { text: activities.get(event.call) ?? "A step", note, failed: event.failed };
    }
    case "tool.asked":
      return { text: "Asked you", note: event.question.question };
    case "question.answered":
      return { text: "You answered", note: event.text };
    case "model.failed":
      return { text: "The model did not answer", note: event.failure.message, failed: true };
    case "work.parked":
      return { text: "Set a step aside", note: event.message, failed: true };
    default: {
      const text = PLAIN[event.type];
      return text ? { text } : undefined;
    }
  }
}
