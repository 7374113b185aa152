/** The charts by kind, and how their snapshots are advanced, stored and brought up to date. */
import { type AnyActorLogic, type AnyStateMachine, type StateValue, transition } from "xstate";
import * as z from "zod";
import type { Tag } from "./agent.ts";
import { child } from "./child.ts";
import { type Action, isAction } from "./commands.ts";
import { AgentContext, emptyContext } from "./context.ts";
import { conversation } from "./conversation.ts";
import type { Stamped } from "./events.ts";
import { outcome } from "./outcome.ts";

export const ActorKind = z.enum(["conversation", "outcome", "child"]);
export type ActorKind = z.infer<typeof ActorKind>;

export const charts: Record<ActorKind, AnyStateMachine> = { conversation, outcome, child };

export interface Snapshot {
  readonly value: StateValue;
  readonly context: AgentContext;
  readonly machine: AnyStateMachine;
  matches(state: string): boolean;
  hasTag(tag: Tag): boolean;
}

/** Turns what version n stored into what version n + 1 reads. */
export type Upgrade = (stored: unknown, kind: ActorKind) => unknown;

/** Append one whenever a state is renamed or the context changes shape. */
const upgrades: readonly Upgrade[] = [];

export const SNAPSHOT_VERSION: number = upgrades.length + 1;

const StateValueShape: z.ZodType<StateValue> = z.union([
  z.string(),
  z.record(z.string(), z.lazy(() => StateValueShape)),
]);
const Stored = z.object({ value: StateValueShape, context: AgentContext });

/** An event that the chart does not take returns the same snapshot. */
export function advance(snapshot: Snapshot, event: Stamped): [Snapshot, readonly Action[]] {
  const [next, listed]: [Snapshot, { type: string }[]] = transition<AnyActorLogic>(
    snapshot.machine,
    snapshot,
    event,
  );
  return [next, listed.filter(isAction)];
}

export function newSnapshot(kind: ActorKind): Snapshot {
  return charts[kind].resolveState({ value: "new", context: emptyContext });
}

export function storedForm({ value, context }: Snapshot): z.infer<typeof Stored> {
  return { value, context };
}

/** Throws when the stored form is damaged or newer than this program. */
export function restore(kind: ActorKind, version: number, stored: unknown, steps = upgrades): Snapshot {
  if (version > steps.length + 1) {
    throw new Error(`it was saved by a newer Vak (snapshot version ${version})`);
  }
  const current = steps.slice(version - 1).reduce((value, upgrade) => upgrade(value, kind), stored);
  return charts[kind].resolveState(Stored.parse(current));
}
