/** What pages and programs read. All of it is derived from snapshots and the journal. */
import { Clock, Effect } from "effect";
import type { Access, Actor } from "../machines/actor.ts";
import type { ActorKind } from "../machines/charts.ts";
import { type Decision, decisionsOf, waitsForPerson } from "../machines/decision.ts";
import { workSoFar } from "../machines/details.ts";
import type { PlannedCall } from "../machines/events.ts";
import { actorOfPart } from "../machines/ids.ts";
import { unknown } from "../machines/refusal.ts";
import { type Task, taskOf } from "../machines/task.ts";
import { type ConversationStatus, itemOf, statusOf, TIMELINE_EVENTS } from "../machines/timeline.ts";
import {
  type Address,
  endedActors,
  findActor,
  openActors,
  ownedActors,
  type Page,
} from "../storage/actors.ts";
import type { Read, Write } from "../storage/database.ts";
import { type Range, readEvents } from "../storage/journal.ts";
import { readPermissions } from "../storage/permissions.ts";
import { readDays } from "../storage/spend.ts";
import { NOUNS } from "./admit.ts";
import { dayOf } from "./days.ts";
import { profileOf } from "./preferences.ts";

/** The items in a range, and the tasks as they are now. `earlier` is set when `last` left items out. */
export const readConversation = Effect.fnUntraced(function* (address: Address, range: Range<never> = {}) {
  const actor = yield* existing(address, "conversation");
  const upTo = Math.min(range.upTo ?? actor.seq, actor.seq);
  const events = yield* readEvents(address, { ...range, upTo, types: TIMELINE_EVENTS });
  const owned = yield* ownedActors(address);
  return {
    ...statusOf(actor),
    items: events.flatMap((event) => itemOf(actor.id, event) ?? []),
    earlier: events.length === range.last ? (events[0]?.seq ?? 1) - 1 : undefined,
    tasks: owned.map(taskOf),
    decisions: yield* decisionsFor([...owned, actor]),
    results: owned.flatMap(({ id, snapshot: { context: { result } } }) =>
      result ? { ...result, taskId: id } : []
    ),
  };
});

export function listConversations(access: Access, page: Page): Read<ConversationStatus[]> {
  return Effect.map(openThenEnded(access, "conversation", page), (actors) => actors.map(statusOf));
}

export function listTasks(access: Access, page: Page): Read<Task[]> {
  return Effect.map(openThenEnded(access, "outcome", page), (actors) => actors.map(taskOf));
}

export function listDecisions(access: Access): Read<Decision[]> {
  return Effect.flatMap(openActors(access), decisionsFor);
}

export const decisionsFor = Effect.fnUntraced(function* (actors: readonly Actor[]) {
  const now = yield* Clock.currentTimeMillis;
  const decisions: Decision[] = [];
  for (const actor of actors.filter(({ snapshot }) => waitsForPerson(snapshot.context))) {
    const { hold, answered } = actor.snapshot.context;
    const recent = hold
      ? yield* readEvents(actor, { after: answered, types: ["model.replied", "budget.spent"], last: 10 })
      : [];
    decisions.push(
      ...decisionsOf(actor.snapshot, { now, plan: yield* planOf(actor), soFar: workSoFar(recent) }),
    );
  }
  return decisions;
});

/** The batch of calls that the actor is working through. */
export function planOf(actor: Actor): Read<readonly PlannedCall[]> {
  return Effect.map(
    readEvents(actor, { upTo: actor.seq, types: ["model.replied"], last: 1 }),
    ([reply]) => reply?.calls ?? [],
  );
}

const DAYS_SHOWN = 30;

/** Oldest first, ending with today. */
export const spendByDay = Effect.fnUntraced(function* (access: Access) {
  const { date } = dayOf(yield* Clock.currentTimeMillis, (yield* profileOf(access)).settings.timezone);
  const days = Array.from(
    { length: DAYS_SHOWN },
    (_, index) => Temporal.PlainDate.from(date).add({ days: index + 1 - DAYS_SHOWN }).toString(),
  );
  const accounts = yield* readDays(access, days[0] ?? date, date);
  return days.map((day) => ({
    day,
    ...accounts.find((account) => account.day === day)?.used ?? { tokens: 0, usd: 0 },
  }));
});

export const listPermissions = readPermissions;

export function readTask(address: Address): Write<Task> {
  return Effect.map(existing(address, "outcome"), taskOf);
}

export const readResult = Effect.fnUntraced(function* (access: Access, id: string) {
  const taskId = actorOfPart(id);
  const published = yield* readEvents({ id: taskId, access }, { types: ["result.published"] });
  const latest = published.findLast(({ result }) => result.id === id);
  return latest
    ? { ...latest.result, taskId, at: new Date(latest.at).toISOString() }
    : yield* unknown("result", id);
});

export const readActor = Effect.fnUntraced(function* (address: Address) {
  const actor = yield* findActor(address);
  if (!actor) return yield* unknown("conversation or task", address.id);
  const events = yield* readEvents(address, { upTo: actor.seq });
  return { id: actor.id, kind: actor.kind, owner: actor.owner, state: actor.snapshot.value, events };
});

function existing(address: Address, kind: ActorKind): Write<Actor> {
  return Effect.flatMap(
    findActor(address),
    (actor) => actor?.kind === kind ? Effect.succeed(actor) : unknown(NOUNS[kind], address.id),
  );
}

/** The first page has everything that is open, and then the limit of ended ones. */
const openThenEnded = Effect.fnUntraced(function* (access: Access, kind: ActorKind, page: Page) {
  const open = page.after === undefined ? yield* openActors(access, kind) : [];
  const ended = yield* endedActors(access, kind, page);
  return [...open, ...ended.filter(({ id }) => !open.some((actor) => actor.id === id))];
});
