/** The guards and actions that every agent's chart shares. loop.ts arranges them. */
import { assertEvent, assign, setup } from "xstate";
import * as batch from "./calls.ts";
import { commandActions } from "./commands.ts";
import { type AgentContext, freshStart, type Problem } from "./context.ts";
import type { Stamped } from "./events.ts";
import type { Usage } from "./model.ts";
import { notices } from "./notices.ts";
import { nextTry } from "./retry.ts";

/** `ended` marks a state that waits for nothing. */
export type Tag = "ended";

const commanding = setup({
  types: {} as { context: AgentContext; events: Stamped; tags: Tag },
  actions: commandActions,
});

export const agent = commanding.extend({
  guards: {
    callsRunning: ({ context }) => context.calls.some((call) => call.status === "running"),
    callsPending: ({ context }) => context.calls.some((call) => call.status === "pending"),
    questionsOpen: ({ context }) => context.calls.some((call) => call.status === "asking"),
    pauseRequested: ({ context }) => context.pauseRequested,
    keepsFailing: ({ context }) => batch.keepsFailing(context),
    outOfRounds: ({ context }, { rounds }: { rounds: number }) => context.rounds >= rounds,
    noModel: ({ context }) => context.ladder.length === 0,
    callsTools: ({ event }) => event.type === "model.replied" && event.calls.length > 0,
    canRetry: ({ context, event }, { tries }: { tries: number }) =>
      event.type === "model.failed" && nextTry(context, event, tries) !== undefined,
  },
  actions: {
    takeReply: commanding.enqueueActions(({ context, event, enqueue }) => {
      assertEvent(event, "model.replied");
      enqueue.assign({
        ...batch.planned(context, event.calls),
        seen: event.seen,
        rounds: context.rounds + 1,
        attempt: 1,
        retry: null,
        spend: charged(context, event.usage),
      });
      if (event.truncated && !context.truncationNoticed) {
        enqueue.assign({ truncationNoticed: true });
        const notice = { type: "notice.raised", text: notices.truncated(event.truncated) } as const;
        enqueue({ type: "tell", params: { to: context.owner ?? context.id, event: notice } });
      }
    }),

    startCalls: commanding.enqueueActions(({ context, enqueue }) => {
      const calls = batch.nextCalls(context.calls);
      enqueue.assign(batch.started(context, calls));
      for (const call of calls) enqueue({ type: "runTool", params: { call: call.id } });
    }),

    settleCall: commanding.enqueueActions(({ context, event, enqueue }) => {
      assertEvent(event, "tool.finished");
      enqueue.assign(batch.settled(context, event.call, event.failed && event.text));
      if (event.task) {
        const request = { type: "task.requested", ...event.task } as const;
        enqueue({ type: "createTask", params: { to: event.task.id, event: request } });
      }
    }),

    holdQuestion: assign(({ context, event }) => {
      assertEvent(event, "tool.asked");
      return batch.asked(context, event);
    }),

    beginSegment: assign(({ context, event }) => {
      assertEvent(event, "context.compacted");
      return { segment: event.seen, preamble: event.preamble, spend: charged(context, event.usage) };
    }),

    planRetry: assign(({ context, event }, { tries }: { tries: number }) => {
      assertEvent(event, "model.failed");
      return nextTry(context, event, tries) ?? {};
    }),

    /** Usage counts whatever became of the call. */
    chargeLostCall: assign(({ context, event }) => {
      const answer = event.type === "attempt.ignored" ? event.answer : event;
      return { spend: charged(context, "usage" in answer ? answer.usage : undefined) };
    }),

    explain: assign(({ event }, problem: Omit<Problem, "seq">) => ({
      problem: { ...problem, seq: event.seq },
    })),

    park: assign(({ event }) => {
      assertEvent(event, "work.parked");
      return { problem: { kind: "parked", message: event.message, seq: event.seq } };
    }),

    /** A new turn or a retry takes the models in force now. Nothing else changes the ladder. */
    startAfresh: assign(({ context, event }) => {
      assertEvent(event, ["message.received", "retry.requested"]);
      const same = JSON.stringify(event.ladder[0]) === JSON.stringify(context.ladder[context.rung]);
      return { ...freshStart, ladder: event.ladder, ceiling: same ? context.ceiling : null };
    }),

    dropWork: commanding.enqueueActions(({ enqueue }) => {
      enqueue("cancel");
      enqueue.assign({ calls: [], retry: null, pauseRequested: false });
    }),
  },
});

function charged({ spend }: AgentContext, usage: Usage | undefined): AgentContext["spend"] {
  if (!usage) return spend;
  return {
    tokens: spend.tokens + usage.input + usage.output,
    usd: spend.usd + usage.usd,
    estimated: spend.estimated || usage.estimated === true,
  };
}
