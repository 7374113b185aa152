/** What a person can do with a task. */
import { Effect } from "effect";
import type { Access } from "../../machines/actor.ts";
import type { ActorEvent } from "../../machines/events.ts";
import { actorOfPart } from "../../machines/ids.ts";
import { Refusal, unknown } from "../../machines/refusal.ts";
import { decisionsOf, hasEnded, stateInWords, taskOf } from "../../machines/task.ts";
import { type Address, findActor } from "../../storage/actors.ts";
import { profileOf } from "../preferences.ts";
import { Writer } from "../writer.ts";
import { checkMessage } from "./conversations.ts";

export const TASK_CONTROLS = ["stop", "pause", "resume", "retry"] as const;
export type TaskControl = typeof TASK_CONTROLS[number];

/** Asking twice is harmless. Only a control that can no longer take effect is refused. */
export const controlTask = Effect.fnUntraced(function* (to: Address, control: TaskControl) {
  const { settings } = yield* profileOf(to.access);
  const event: ActorEvent = control === "retry"
    ? { type: "retry.requested", ladder: settings.models }
    : { type: `${control}.requested` };
  const { actor, seq } = yield* (yield* Writer).request({ ...to, kind: "outcome", event });

  const task = taskOf(actor);
  if (seq !== undefined || !hasEnded(task) || (control === "stop" && task.state === "stopped")) return task;
  const next = task.state === "failed" ? "Retry it, or ask again" : "Ask again";
  const message =
    `This task has ended (${stateInWords(task).toLowerCase()}), so there is nothing to ${control}. ` +
    `${next} if you want more.`;
  return yield* new Refusal({ reason: "conflict", message });
});

export const decide = Effect.fnUntraced(
  function* (access: Access, id: string, { fingerprint, answer }: { fingerprint: string; answer: string }) {
    const task = yield* findActor({ id: actorOfPart(id), access });
    if (task?.kind !== "outcome") return yield* unknown("decision", id);
    yield* checkMessage(answer, 0);

    const stale = new Refusal({
      reason: "conflict",
      message:
        "This question was already answered, or is out of date. Look at the task for what is open now.",
    });
    const index = decisionsOf(task.snapshot).findIndex((open) =>
      open.id === id && open.fingerprint === fingerprint
    );
    const call = task.snapshot.context.calls.filter(({ asks }) => asks)[index];
    if (!call?.asks) return yield* stale;

    const event = { type: "question.answered", call: call.id, asked: call.asks.seq, text: answer } as const;
    const { actor, seq } = yield* (yield* Writer).request({ id: task.id, access, kind: "outcome", event });
    return seq === undefined ? yield* stale : taskOf(actor);
  },
);
