/** An outcome is one task, from the person's request to the result that returns to its conversation. */
import { assertEvent, assign, not, or } from "xstate";
import { agent } from "./agent.ts";
import { emptyContext } from "./context.ts";
import { loop, settling } from "./loop.ts";

export const outcome = agent.extend({
  guards: {
    nothingMissing: ({ event }) => event.type === "result.published" && event.result.missing.length === 0,
  },
  actions: {
    accept: assign(({ context, event }) => {
      assertEvent(event, "task.requested");
      const { id, owner, ladder, preamble } = event;
      return {
        id,
        owner,
        ladder,
        preamble,
        title: event.assignment.title,
        trust: { ...context.trust, exposed: event.exposed },
      };
    }),
    requestPause: assign({ pauseRequested: true }),
    withdrawPause: assign({ pauseRequested: false }),
    deliver: agent.enqueueActions(({ context, event, enqueue }) => {
      assertEvent(event, "result.published");
      const { id, kind, revision } = event.result;
      const delivered = { type: "task.delivered", task: context.id, result: event.result } as const;
      enqueue.assign({ result: { id, kind, revision }, pauseRequested: false });
      enqueue({ type: "tell", params: { to: context.owner ?? "", event: delivered } });
    }),
    reportStop: agent.enqueueActions(({ context: { owner, title }, event, enqueue }) => {
      assertEvent(event, "stop.requested");
      if (!event.because) return;
      const notice = { ...event.because, text: `“${title}” was stopped. ${event.because.text}` };
      enqueue({ type: "tell", params: { to: owner ?? "", event: { type: "notice.raised", ...notice } } });
    }),
    reportFailure: agent.enqueueActions(({ context: { id, owner, title, problem }, enqueue }) => {
      const failed = { type: "task.failed", task: id, title, message: problem?.message ?? "" } as const;
      enqueue({ type: "tell", params: { to: owner ?? "", event: failed } });
    }),
  },
}).createMachine({
  id: "outcome",
  context: emptyContext,
  options: { maxIterations: 20 },
  initial: "new",
  states: {
    new: {
      on: { "task.requested": { target: "open", actions: "accept" } },
    },

    open: {
      initial: "queued",
      states: {
        /** The timer is due at once, and like any command of a task it waits for a free slot. */
        queued: {
          entry: {
            type: "setTimer",
            params: ({ context, event }) => ({ at: context.retry?.at ?? event.at, event: "slot.granted" }),
          },
          on: { "slot.granted": "working", "pause.requested": "paused" },
        },

        working: loop({ answered: "#concluding", paused: "#paused", tries: 14, rounds: Infinity }),

        /** For an answer, an approval, or word on whether something went through. */
        waiting: {
          id: "waiting",
          always: { guard: or(["callsPending", not("callsWaiting")]), target: "queued" },
          on: { "pause.requested": "paused" },
        },

        /** The budget is spent. Declining to raise it ends the task with what it has. */
        held: {
          id: "held",
          exit: "endHold",
          on: {
            "budget.raised": { guard: "decidesHold", target: "queued", actions: "raiseLimit" },
            "budget.declined": { guard: "decidesHold", target: "concluding" },
            "budget.freed": "queued",
            "pause.requested": "paused",
          },
        },

        paused: {
          id: "paused",
          entry: ["cancel", "withdrawPause"],
          on: { "resume.requested": "queued", "pause.requested": {} },
        },

        concluding: {
          id: "concluding",
          entry: "gatherResult",
          on: {
            "result.published": [
              { guard: "nothingMissing", target: "#complete", actions: "deliver" },
              { target: "#partial", actions: "deliver" },
            ],
          },
        },
      },

      on: {
        /** A step in flight finishes first. */
        "pause.requested": { actions: "requestPause" },
        "resume.requested": { guard: "pauseRequested", actions: "withdrawPause" },

        "stop.requested": { target: "stopped", actions: "reportStop" },
        "work.parked": { target: "failed", actions: "park" },
      },
    },

    complete: { id: "complete", tags: "ended" },
    partial: { id: "partial", tags: "ended" },
    stopped: { tags: "ended", entry: "dropWork" },
    failed: {
      id: "failed",
      tags: "ended",
      entry: ["dropWork", "reportFailure"],
      on: { "retry.requested": { target: "open", actions: "startAfresh" } },
    },
  },

  on: settling,
});
