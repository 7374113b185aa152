/** A conversation admits messages and answers them. It starts tasks and never waits for one. */
import { assertEvent, assign } from "xstate";
import { agent } from "./agent.ts";
import { emptyContext } from "./context.ts";
import type { Said } from "./events.ts";
import { loop } from "./loop.ts";

export const conversation = agent.extend({
  guards: {
    messagesUnseen: ({ context }) => context.heard > context.seen,
    busy: ({ context }) => context.heard > context.answered,
  },
  actions: {
    open: assign(({ event }) => {
      assertEvent(event, "conversation.opened");
      return { id: event.id, preamble: event.preamble };
    }),
    hear: assign(({ context, event }) => {
      assertEvent(event, "message.received");
      return { heard: event.seq, title: context.title || titleOf(event) };
    }),
    closeTurn: assign(({ context }) => ({ answered: context.seen, rounds: 0, strikes: {}, activity: "" })),
    dropTurn: assign(({ context }) => ({ answered: context.heard, problem: null })),
  },
}).createMachine({
  id: "conversation",
  context: emptyContext,
  options: { maxIterations: 20 },
  initial: "new",
  states: {
    new: {
      on: { "conversation.opened": { target: "idle", actions: "open" } },
    },

    idle: {
      tags: "ended",
      on: { "message.received": { target: "replying", actions: ["hear", "startAfresh"] } },
    },

    replying: loop({ answered: "#answered", tries: 5, rounds: 50 }),

    /** Messages that came in during the reply get the next one. */
    answered: {
      id: "answered",
      entry: "closeTurn",
      always: [{ guard: "messagesUnseen", target: "replying" }, { target: "idle" }],
    },

    failed: {
      id: "failed",
      entry: "dropWork",
      on: {
        "message.received": { target: "replying", actions: ["hear", "startAfresh"] },
        "retry.requested": { target: "replying", actions: "startAfresh" },
      },
    },
  },

  on: {
    "message.received": { actions: "hear" },
    "stop.requested": { guard: "busy", target: ".idle", actions: ["dropWork", "dropTurn"] },
    "work.parked": { target: ".failed", actions: "park" },
    "attempt.ignored": { actions: "chargeLostCall" },
  },
});

const TITLE_LENGTH = 60;

function titleOf({ text, attachments }: Said): string {
  const line = text.trim().slice(0, 4 * TITLE_LENGTH).replace(/\s+/g, " ") || (attachments[0]?.name ?? "");
  if (line.length <= TITLE_LENGTH) return line;
  return `${line.slice(0, TITLE_LENGTH).replace(/\s\S{0,15}$/, "").toWellFormed()}…`;
}
