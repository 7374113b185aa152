/**
 * Think, act, decide: the loop inside every agent.
 *
 * A chart that uses it has a state with the id `failed`, and says where an answer leads.
 */
import { agent } from "./agent.ts";
import { notices } from "./notices.ts";

export interface LoopOptions {
  /** Where to go when the model answers without calling a tool. */
  readonly answered: string;
  /** Where to rest when a pause was asked for, and when only questions are left. */
  readonly holds?: { readonly paused: string; readonly waiting: string };
  /** Tries of one request on the last model of the ladder. */
  readonly tries: number;
  /** Model calls before the person is asked whether to go on. */
  readonly rounds: number;
}

export function loop({ answered, holds, tries, rounds }: LoopOptions) {
  return agent.createStateConfig({
    initial: "deciding",
    states: {
      deciding: {
        always: [
          { guard: "callsRunning", target: "acting" },
          ...holds ? [{ guard: "pauseRequested", target: holds.paused } as const] : [],
          { guard: "callsPending", target: "acting" },
          ...holds ? [{ guard: "questionsOpen", target: holds.waiting } as const] : [],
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
          "tool.asked": { target: "deciding", actions: "holdQuestion" },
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
        always: holds ? { guard: "pauseRequested", target: holds.paused } : undefined,
        on: { "retry.due": "deciding" },
      },
    },

    on: {
      "model.failed": [
        {
          guard: { type: "canRetry", params: { tries } },
          target: ".retrying",
          actions: ["chargeLostCall", { type: "planRetry", params: { tries } }],
        },
        {
          target: "#failed",
          actions: [
            "chargeLostCall",
            { type: "explain", params: ({ event }) => ({ kind: "model", message: event.failure.message }) },
          ],
        },
      ],
    },
  });
}
