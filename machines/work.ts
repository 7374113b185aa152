/** The states of open work, which a task and a child share around their loop. */
import { assign, not, or } from "xstate";
import { agent } from "./agent.ts";
import { loop } from "./loop.ts";

export const work = agent.extend({
  guards: {
    noHold: ({ context }) => context.hold === null,
  },
  actions: {
    requestPause: assign({ pauseRequested: true }),
    withdrawPause: assign({ pauseRequested: false }),
    endHold: assign({ hold: null }),
  },
});

/** `answered` is where a reply without calls leads. */
export function openStates(options: { answered: string; joining?: string; tries: number }) {
  return {
    /** The timer is due at once, and like any command of a task it waits for a free slot. */
    queued: work.createStateConfig({
      id: "queued",
      always: { guard: "pauseRequested", target: "#paused" },
      entry: {
        type: "setTimer",
        params: ({ context, event }) => ({ at: context.retry?.at ?? event.at, event: "slot.granted" }),
      },
      on: { "slot.granted": "#working" },
    }),

    working: { id: "working", ...loop({ ...options, paused: "#paused", rounds: Infinity }) },

    /** For an answer, an approval, or word on whether something went through. */
    waiting: work.createStateConfig({
      id: "waiting",
      always: [
        { guard: "pauseRequested", target: "#paused" },
        { guard: or(["callsPending", not("callsWaiting")]), target: "#queued" },
      ],
    }),

    /** The budget is spent. */
    held: work.createStateConfig({
      id: "held",
      exit: "cancel",
      always: [{ guard: "pauseRequested", target: "#paused", actions: "endHold" }, {
        guard: "noHold",
        target: "#queued",
      }],
    }),

    paused: work.createStateConfig({
      id: "paused",
      entry: "cancel",
      always: { guard: not("pauseRequested"), target: "#queued" },
    }),
  };
}
