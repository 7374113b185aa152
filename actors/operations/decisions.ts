/** Deciding what waits for a person. Only this decides an approval; no message does. */
import { Effect } from "effect";
import type { Access, Actor } from "../../machines/actor.ts";
import { type Decision, VERDICTS } from "../../machines/decision.ts";
import type { ActorEvent } from "../../machines/events.ts";
import { actorOfPart, partId } from "../../machines/ids.ts";
import { notices } from "../../machines/notices.ts";
import { invalid, Refusal, unknown } from "../../machines/refusal.ts";
import { findActor, openActors } from "../../storage/actors.ts";
import { deletePermission, insertPermission, readPermissions } from "../../storage/permissions.ts";
import { decisionsFor, planOf } from "../projections.ts";
import type { Operation } from "../services.ts";
import { Writer } from "../writer.ts";
import { checkMessage } from "./conversations.ts";

export const decide = Effect.fnUntraced(
  function* (access: Access, id: string, { fingerprint, answer }: { fingerprint: string; answer: string }) {
    const actor = yield* findActor({ id: actorOfPart(id), access });
    if (!actor) return yield* unknown("decision", id);
    const decision = (yield* decisionsFor([actor])).find((open) =>
      open.id === id && open.fingerprint === fingerprint
    );
    if (!decision) return yield* outOfDate("It was already decided, or the work has changed or stopped.");

    if (decision.kind === "approval" && decision.expired && ["approve", "always"].includes(answer)) {
      yield* send(actor, eventOf(actor, decision, "review"));
      return yield* outOfDate("It had expired, so nothing was done. Look at it afresh.");
    }
    if (decision.kind === "question") yield* checkMessage(answer, 0);
    else if (!decision.answers.includes(answer)) {
      return yield* invalid(`Answer this with one of: ${decision.answers.join(", ")}.`);
    }

    const event = eventOf(actor, decision, answer);
    const scope = (yield* planOf(actor)).find(({ id }) => "call" in event && id === event.call)?.review
      ?.scope;
    if (!(yield* send(actor, event))) return yield* outOfDate("It was decided a moment ago.");
    if (decision.kind === "approval" && answer === "always" && scope) yield* insertPermission(access, scope);
    if (event.type === "budget.raised" && event.scope === "day") yield* freeHeldWork(access);
  },
);

/**
 * Work that used the permission, or waits to do what it allowed, stops at once. It is stopped before the permission
 * goes, so that a crash leaves it there to revoke again, and afterwards, for whatever took it up in between.
 */
export const revokePermission = Effect.fnUntraced(function* (access: Access, id: string) {
  const permission = (yield* readPermissions(access)).find((held) => held.id === id);
  if (!permission) return yield* unknown("permission", id);

  const because = { text: notices.revoked(permission.label), section: "permissions" } as const;
  const isAffected = ({ snapshot: { context: { trust, calls } } }: Actor): boolean =>
    trust.relied.includes(permission.scope) || calls.some(({ scope }) => scope === permission.scope);
  yield* tellAll(access, isAffected, { type: "stop.requested", because });
  yield* deletePermission(access, id);
  yield* tellAll(access, isAffected, { type: "stop.requested", because });
});

/** Held work looks at its budget again, and is held again if there is still no room. */
export function freeHeldWork(access: Access): Operation<void> {
  return tellAll(access, ({ snapshot }) => snapshot.context.hold !== null, { type: "budget.freed" });
}

function eventOf({ id, snapshot: { context } }: Actor, decision: Decision, answer: string): ActorEvent {
  const wait = decision.id.slice(partId(id, "").length);
  if (decision.kind === "budget") {
    const { scope, unit, raiseBy: by } = decision.hold;
    return answer === "approve"
      ? { type: "budget.raised", wait, scope, unit, by }
      : { type: "budget.declined", wait };
  }
  const about = {
    type: "call.decided",
    wait,
    call: context.calls.find((call) => call.wait?.key === wait)?.id ?? "",
  } as const;
  return decision.kind === "question"
    ? { ...about, verdict: "answered", text: answer, typed: !decision.options.includes(answer) }
    : { ...about, verdict: VERDICTS[answer] ?? "denied" };
}

/** True if the actor's state took the event. */
function send({ id, access, kind }: Actor, event: ActorEvent): Operation<boolean> {
  return Effect.map(
    Writer.use((writer) => writer.request({ id, access, kind, event })),
    ({ seq }) => seq !== undefined,
  );
}

function tellAll(access: Access, isConcerned: (actor: Actor) => boolean, event: ActorEvent): Operation<void> {
  return Effect.flatMap(
    openActors(access),
    (actors) =>
      Effect.forEach(actors.filter(isConcerned), (actor) => send(actor, event), {
        concurrency: "unbounded",
        discard: true,
      }),
  );
}

function outOfDate(why: string): Refusal {
  return new Refusal({ reason: "conflict", message: `This request is out of date. ${why}` });
}
