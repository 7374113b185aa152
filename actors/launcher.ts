/**
 * Decides which commands start with a commit, and marks them started in it.
 *
 * A task needs one of a limited number of slots, keeps it while it has a command due, and gives it up as
 * soon as it waits. Conversations need none, so tasks cannot starve them.
 */
import { Effect } from "effect";
import type { Actor, Pending } from "../machines/actor.ts";
import { isSend } from "../machines/commands.ts";
import type { Answer } from "../machines/events.ts";
import { notices } from "../machines/notices.ts";
import type { Address } from "../storage/actors.ts";
import type { Read } from "../storage/database.ts";
import { newId } from "../storage/ids.ts";
import type { Batch } from "./batch.ts";

/** After this many crashes a command runs with no task beside it, which shows whether it is the cause. */
const CRASHES_TO_SUSPECT = 2;
const CRASHES_TO_PARK = 4;

export class Launcher {
  /** Names this run of the process. A command that another run started was cut off. */
  readonly run = newId("r", 4);
  /** How many of the slots each working actor takes. */
  private working = new Map<string, number>();
  private suspectedReply = "";
  private readonly queue = new Map<string, Address>();

  launch(batch: Batch, slots: number): Read<void> {
    return Effect.gen({ self: this }, function* () {
      do {
        for (const [id, address] of batch.woken) {
          batch.woken.delete(id);
          const actor = yield* batch.findReadable(address);
          if (actor) yield* this.wake(batch, actor, slots);
        }
        for (const [id, address] of this.queue) {
          if (this.used() >= slots) break;
          const actor = yield* batch.findReadable(address);
          if (actor && !this.claim(actor, batch.now, slots)) break;
          this.queue.delete(id);
          batch.woken.set(id, address);
        }
      } while (batch.woken.size > 0);
    });
  }

  /** Returns a function that undoes the claims made since, for when the commit fails. */
  checkpoint(): () => void {
    const working = new Map(this.working);
    return () => {
      this.working = working;
      this.queue.clear();
    };
  }

  /** The actor as a clean shutdown leaves it: nothing started, and no attempt counted. */
  withdraw(actor: Actor): Actor {
    const commands = actor.commands.map(({ startedBy, ...pending }) =>
      startedBy === this.run ? { ...pending, attempts: pending.attempts - 1 } : { ...pending, startedBy }
    );
    return { ...actor, commands };
  }

  private wake(batch: Batch, actor: Actor, slots: number): Read<void> {
    for (const { dueAt } of actor.commands) {
      if (dueAt > batch.now) batch.nextAt = Math.min(batch.nextAt, dueAt);
    }
    const due = actor.commands.filter(({ dueAt, startedBy }) => dueAt <= batch.now && startedBy !== this.run);

    const killer = due.find(({ attempts }) => attempts >= CRASHES_TO_PARK);
    if (killer) return this.park(batch, actor, killer, notices.crashes(killer.attempts));

    const weight = this.weight(actor, batch.now, slots);
    if (weight === 0) {
      this.working.delete(actor.id);
      this.queue.delete(actor.id);
    } else if (this.working.has(actor.id) || this.goesFirst(actor)) {
      this.working.set(actor.id, weight);
    } else {
      this.queue.set(actor.id, { id: actor.id, access: actor.access });
      return Effect.void;
    }

    for (const pending of due) {
      if (pending.command.type !== "setTimer") continue;
      return batch.answer(actor, pending.id, { type: pending.command.params.event }).pipe(
        Effect.catchDefect((defect) =>
          Effect.andThen(Effect.logError(defect), this.park(batch, actor, pending, notices.defect))
        ),
      );
    }
    if (due.length > 0) this.start(batch, actor, due);
    return Effect.void;
  }

  private start(batch: Batch, waiting: Actor, due: readonly Pending[]): void {
    const commands = waiting.commands.map((pending) =>
      due.includes(pending)
        ? { ...pending, attempts: pending.attempts + 1, startedBy: this.run, dispatched: true as const }
        : pending
    );
    const actor = { ...waiting, commands };
    batch.actors.set(actor.id, actor);
    for (const pending of due) batch.started.push({ actor, pending });
  }

  private park(batch: Batch, actor: Actor, pending: Pending, message: string): Read<void> {
    return batch.answer(actor, pending.id, brokenDown(pending, message)).pipe(
      Effect.catchDefect((defect) => Effect.as(Effect.logError(defect), void this.working.delete(actor.id))),
    );
  }

  /** A suspected reply holds the tasks back, and waits only for another suspected reply. */
  private goesFirst({ id, kind }: Actor): boolean {
    if (kind !== "conversation" || this.working.has(this.suspectedReply)) return false;
    this.suspectedReply = id;
    this.queue.delete(id);
    return true;
  }

  private claim(actor: Actor, now: number, slots: number): boolean {
    const weight = this.weight(actor, now, slots);
    if (this.working.size > 0 && this.used() + weight > slots) return false;
    this.working.set(actor.id, weight);
    return true;
  }

  private weight({ kind, commands }: Actor, now: number, slots: number): number {
    const due = commands.filter(({ dueAt, startedBy }) => dueAt <= now || startedBy === this.run);
    const crashes = ({ attempts, startedBy }: Pending): number => attempts - (startedBy === this.run ? 1 : 0);
    if (due.some((pending) => crashes(pending) >= CRASHES_TO_SUSPECT)) return slots;
    return kind !== "conversation" && due.length > 0 ? 1 : 0;
  }

  private used(): number {
    let used = 0;
    for (const weight of this.working.values()) used += weight;
    return used;
  }
}

/** The answer for a command that cannot be run to its end. A send may have left, so it becomes a doubt. */
export function brokenDown(pending: Pending, message: string): Answer {
  return isSend(pending.command)
    ? { type: "tool.unsure", call: pending.command.params.call, wait: doubtKey(pending), cause: message }
    : { type: "work.parked", message };
}

export function doubtKey({ id }: Pending): string {
  return id.replace(".", "d");
}
