/**
 * Think, act, decide: the loop inside every agent.
 *
 * A chart that uses it has states with the ids `waiting`, `held` and `failed`, and says where an answer leads.
 */
import { agent } from "./agent.ts";
import { notices } from "./notices.ts";

export interface LoopOptions {
  /** Where to go when the model answers without calling a tool. */
  readonly answered: string;
  /** Where to rest when a pause was asked for. */
  readonly paused?: string;
  /** Where to wait for children. */
  readonly joining?: string;
  /** Tries of one request on the last model of the ladder. */
  readonly tries: number;
  /** Model calls before the person is asked whether to go on. */
  readonly rounds: number;
}

export function loop({ answered, paused, joining, tries, rounds }: LoopOptions) {
  const pausing = paused ? [{ guard: "pauseRequested", target: paused } as const] : [];
  return agent.createStateConfig({
    initial: "deciding",
    states: {
      deciding: {
        always: [
          { guard: "callsRunning", target: "acting" },
          ...pausing,
          { guard: "callsPending", target: "acting" },
          { guard: "callsWaiting", target: "#waiting" },
          ...joining ? [{ guard: "joining", target: joining } as const] : [],
          {
            guard: "noModel",
            target: "#failed",
            actions: { type: "explain", params: { kind: "setup", message: notices.noModel } },
          },
          {
            guard: "keepsFailing",
            target: "#failed",
            actions: {
              type: "explain",
              params: ({ context }) => ({
                kind: "stuck",
                message: notices.keepsFailing(context.lastToolError),
              }),
            },
          },
          {
            guard: { type: "outOfRounds", params: { rounds } },
            target: "#failed",
            actions: { type: "explain", params: { kind: "stuck", message: notices.outOfRounds(rounds) } },
          },
          { target: "thinking" },
        ],
      },

      thinking: {
        entry: "callModel",
        on: {
          "model.replied": [
            { guard: "callsTools", target: "deciding", actions: "takeReply" },
            { target: answered, actions: "takeReply" },
          ],
          "context.filled": "compacting",
        },
      },

      acting: {
        entry: "startCalls",
        on: {
          "tool.finished": { target: "deciding", actions: "settleCall" },
          "tool.asked": { target: "deciding", actions: "holdCall" },
          "tool.unsure": { target: "deciding", actions: "holdCall" },
          "tool.expired": { target: "deciding", actions: "holdCall" },
          "tool.deferred": { target: "retrying", actions: "deferCall" },
        },
      },

      compacting: {
        entry: "compact",
        on: { "context.compacted": { target: "deciding", actions: "beginSegment" } },
      },

      retrying: {
        entry: {
          type: "setTimer",
          params: ({ context }) => ({ at: context.retry?.at ?? 0, event: "retry.due" }),
        },
        always: pausing,
        on: { "retry.due": "deciding" },
      },
    },

    on: {
      "budget.spent": { target: "#held", actions: "beginHold" },
      "model.failed": [
        {
          guard: { type: "canRetry", params: { tries } },
          target: ".retrying",
          actions: ["charge", "noticeBlindness", { type: "planRetry", params: { tries } }],
        },
        {
          target: "#failed",
          actions: [
            "charge",
            { type: "explain", params: ({ event }) => ({ kind: "model", message: event.failure.message }) },
          ],
        },
      ],
    },
  });
}

/** Receipts, doubts and usage settle in every state, also after the work has ended. */
export const settling = agent.createStateConfig({
  on: {
    "call.decided": { guard: "decidesOpenCall", actions: "takeDecision" },
    "evidence.arrived": { actions: "takeEvidence" },
    "tool.finished": { actions: "settleCall" },
    "tool.unsure": { actions: "holdCall" },
    "tool.deferred": { actions: "dropCall" },
    "tool.expired": { actions: "dropCall" },
    "attempt.ignored": { actions: "charge" },
  },
}).on;
