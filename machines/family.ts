/** What a task does as the parent of its children. Each letter is applied in the same commit as its cause. */
import { assertEvent } from "xstate";
import { agent } from "./agent.ts";
import type { Letter } from "./commands.ts";
import type { AgentContext } from "./context.ts";
import type { ActorEvent } from "./events.ts";
import { answerTo } from "./letters.ts";

const UNANSWERED = "There is no answer to this. Use your best judgement, and say what you assumed.";

export const familyActions = {
  takeReport: agent.enqueueActions(({ context, event, enqueue }) => {
    assertEvent(event, "child.settled");
    const { report } = event;
    const parts = context.parts.filter(({ id }) => id !== report.child);
    const trust = { ...context.trust, exposed: true };
    const activity = context.joining ? "Putting the parts together" : context.activity;
    enqueue.assign({
      parts,
      trust,
      activity,
      heard: event.seq,
      joining: context.joining && parts.length > 0,
    });
    for (const { id } of parts.filter(({ waitsFor }) => waitsFor.includes(report.child))) {
      enqueue({ type: "tell", params: { to: id, event: { type: "sibling.settled", report } } });
    }
  }),

  takeQuestion: agent.assign(({ context, event }) => {
    assertEvent(event, "child.asked");
    const asks = { call: event.call, wait: event.wait };
    const parts = context.parts.map((part) => part.id === event.child ? { ...part, asks } : part);
    return {
      parts,
      heard: event.seq,
      joining: false,
      activity: "Answering a helper",
      trust: { ...context.trust, exposed: true },
    };
  }),

  /** A child must never wait for an answer that its parent has stopped thinking about. */
  awaitChildren: agent.enqueueActions(({ context, enqueue }) => {
    for (const part of context.parts.filter(({ asks }) => asks)) {
      enqueue({ type: "tell", params: { to: part.id, event: answerTo(part, UNANSWERED) } });
    }
    enqueue.assign({ joining: true, parts: context.parts.map((part) => ({ ...part, asks: undefined })) });
  }),

  /** The tree has one budget, so the person is asked once, by its root. */
  shareHold: agent.assign(({ context, event }) => {
    assertEvent(event, "child.held");
    return { hold: context.hold ?? { ...event.hold, wait: `${event.seq}b` } };
  }),

  pauseChildren: toChildren({ type: "pause.requested" }),
  resumeChildren: toChildren({ type: "resume.requested" }),
  freeChildren: toChildren({ type: "budget.freed" }),
  stopChildren: toChildren({ type: "stop.requested" }),
};

export function lettersToChildren({ parts }: AgentContext, event: ActorEvent): Letter[] {
  return parts.map(({ id }) => ({ to: id, event }));
}

function toChildren(event: ActorEvent) {
  return agent.enqueueActions(({ context, enqueue }) => {
    for (const params of lettersToChildren(context, event)) enqueue({ type: "tell", params });
  });
}
