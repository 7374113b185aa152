/** What a person can do with a task. */
import { Effect } from "effect";
import type { ActorEvent } from "../../machines/events.ts";
import { Refusal } from "../../machines/refusal.ts";
import { hasEnded, stateInWords, taskOf } from "../../machines/task.ts";
import type { Address } from "../../storage/actors.ts";
import { profileOf } from "../preferences.ts";
import { childrenOf } from "../projections.ts";
import { Writer } from "../writer.ts";

export const TASK_CONTROLS = ["stop", "pause", "resume", "retry"] as const;
export type TaskControl = typeof TASK_CONTROLS[number];

/** Asking twice is harmless. Only a control that can no longer take effect is refused. */
export const controlTask = Effect.fnUntraced(function* (to: Address, control: TaskControl) {
  const { settings } = yield* profileOf(to.access);
  const event: ActorEvent = control === "retry"
    ? { type: "retry.requested", ladder: settings.models }
    : { type: `${control}.requested` };
  const kind = to.id.startsWith("h_") ? "child" : "outcome";
  const { actor, seq } = yield* (yield* Writer).request({ ...to, kind, event });

  const task = taskOf(actor, yield* childrenOf(to.access, [actor]));
  if (seq !== undefined || !hasEnded(task) || (control === "stop" && task.state === "stopped")) return task;
  const next = task.state === "failed" && kind === "outcome" ? "Retry it, or ask again" : "Ask again";
  const message =
    `This task has ended (${stateInWords(task).toLowerCase()}), so there is nothing to ${control}. ` +
    `${next} if you want more.`;
  return yield* new Refusal({ reason: "conflict", message });
});
