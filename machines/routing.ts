/** The routes that need no model: a message with a target, a person's correction of a route, and a plain answer. */
import { assertEvent } from "xstate";
import { agent } from "./agent.ts";
import { postOf } from "./letters.ts";

export const routingActions = {
  forward: agent.enqueueActions(({ context, event, enqueue }) => {
    assertEvent(event, "message.received");
    const { text, attachments, ladder, seq, target = "" } = event;
    if (attachments.length > 0) enqueue.assign({ trust: { ...context.trust, exposed: true } });
    const route = { message: seq, after: seq - 1, by: "person" } as const;
    const revision = { said: [{ text, attachments }], ladder, exposed: attachments.length > 0, route };
    enqueue({ type: "tell", params: { to: target, event: { type: "task.revised", ...revision } } });
  }),

  reroute: agent.enqueueActions(({ context, event, enqueue }) => {
    assertEvent(event, "message.rerouted");
    for (const to of event.stop) enqueue({ type: "tell", params: { to, event: { type: "stop.requested" } } });
    for (const { task: to, revision } of event.revise) {
      enqueue({ type: "tell", params: { to, event: { type: "task.revised", ...revision } } });
    }
    for (const action of postOf(context, { text: "", task: event.task, route: event.route })) enqueue(action);
  }),

  markRouted: agent.assign(({ context, event }) => {
    assertEvent(event, "message.routed");
    return {
      routed: context.routed || (event.route.by === "model" && event.route.message > context.answered),
    };
  }),

  routeDirectly: agent.enqueueActions(({ context: { id, routed, turn, answered }, enqueue }) => {
    if (routed || turn <= answered) return;
    const route = { message: turn, after: answered, relation: "direct", by: "model" } as const;
    enqueue({ type: "tell", params: { to: id, event: { type: "message.routed", route } } });
  }),
};
