/** A person's own say in where a message goes. */
import { Effect } from "effect";
import { actorOfPart } from "../../machines/ids.ts";
import type { ActorEvent, Revision } from "../../machines/events.ts";
import { notices } from "../../machines/notices.ts";
import { Refusal, unknown } from "../../machines/refusal.ts";
import { type Route, routesOf } from "../../machines/route.ts";
import { titleOf } from "../../machines/timeline.ts";
import { type Address, findActor } from "../../storage/actors.ts";
import { readEvents } from "../../storage/journal.ts";
import { taskOrder } from "../commands/route-message.ts";
import { profileOf } from "../preferences.ts";
import { Writer } from "../writer.ts";

/** The task that a task's or a result's id names, if it is this conversation's and can still be changed. */
export const targetTask = Effect.fnUntraced(function* ({ id, access }: Address, target: string) {
  const task = yield* findActor({ id: actorOfPart(target), access });
  const { result, title = "" } = task?.snapshot.context ?? {};
  if (task?.owner !== id || (target !== task.id && target !== result?.id)) {
    return yield* unknown("task or result in this conversation", target);
  }
  return task.snapshot.matches("stopped")
    ? yield* new Refusal({ reason: "conflict", message: notices.takesNoChanges(title) })
    : task.id;
});

/**
 * Sends a message to a task, to a `new` one, or to `none`, and takes back where it had gone: a task that it started
 * stops, and one that it changed is told to disregard it. A task that it stopped stays stopped.
 */
export const reroute = Effect.fnUntraced(function* ({ id, access }: Address, to: string) {
  const address = { id: actorOfPart(id), access };
  const seq = Number(id.slice(address.id.length + 1));
  const conversation = yield* findActor(address);
  const [said] = conversation && Number.isInteger(seq)
    ? yield* readEvents(address, { after: seq - 1, upTo: seq, types: ["message.received"] })
    : [];
  if (!conversation || !said) return yield* unknown("message", id);

  const history = yield* readEvents(address, { after: seq, types: ["message.routed"] });
  const routes = routesOf(seq, history.map(({ route }) => route));
  const target = to === "new" || to === "none" ? undefined : yield* targetTask(address, to);
  const went = (relation: Route["relation"]): string[] =>
    routes.flatMap((route) => route.relation === relation ? route.target?.task ?? [] : []);
  const isThere = target
    ? [...went("correction"), ...went("independent")].includes(target)
    : routes[0]?.by === "person" && routes[0].relation === (to === "new" ? "independent" : "withdrawn");
  if (isThere && routes.length === 1) return;

  const { settings: { models: ladder } } = yield* profileOf(access);
  const words = [{ text: said.text, attachments: said.attachments }];
  const place = { message: seq, after: seq - 1, by: "person" } as const;
  const withdrawal: Revision = {
    said: [],
    ladder,
    exposed: true,
    change: `Disregard this earlier change, which was meant for other work: ${said.text}`,
  };
  const task = to === "new"
    ? yield* taskOrder(
      conversation,
      { title: titleOf(said), instruction: "Do what the request says." },
      words,
      [],
    )
    : undefined;

  const event: ActorEvent = {
    type: "message.rerouted",
    message: seq,
    stop: went("independent").filter((started) => started !== target),
    revise: [
      ...went("correction").filter((changed) => changed !== target).map((task) => ({
        task,
        revision: withdrawal,
      })),
      ...target ? [{ task: target, revision: { said: words, ladder, exposed: true, route: place } }] : [],
    ],
    task,
    route: target ? undefined : {
      ...place,
      relation: task ? "independent" : "withdrawn",
      target: task && { task: task.id, title: task.assignment.title, revision: 1 },
    },
  };
  // Two clicks that saw the same routes are one correction.
  const key = { key: `reroute ${seq} ${history.length} ${to}`, hash: "" };
  yield* (yield* Writer).request({ ...address, kind: "conversation", event, key });
});
