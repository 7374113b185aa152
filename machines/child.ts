/** A child carries out one brief, inside its parent's authority and budget. Only the runtime's verdict ends it well. */
import { assertEvent, assign, not } from "xstate";
import { LINKS_UNASKED } from "./addresses.ts";
import { agent } from "./agent.ts";
import { CORRECTIONS, type Report } from "./brief.ts";
import { outlivingRevision } from "./calls.ts";
import { type AgentContext, emptyContext } from "./context.ts";
import { settling } from "./loop.ts";
import { openStates, work } from "./work.ts";

const LINKS_A_CHILD = 10;

export const child = work.extend({
  guards: {
    siblingsAhead: ({ context }) => context.after.length + context.behind.length > 0,
    lostDependency: ({ context, event }) =>
      event.type === "sibling.settled" && event.report.outcome !== "done" &&
      context.after.includes(event.report.child),
    newsUnseen: ({ context }) => context.heard > context.seen,
    accepted: ({ event }) => "report" in event && event.report.outcome === "done",
    editsToLand: ({ event }) => event.type === "work.verified" && Boolean(event.lands?.length),
    mayCorrect: ({ context }) => context.corrections < CORRECTIONS,
  },
  actions: {
    accept: assign(({ context, event }) => {
      assertEvent(event, "child.briefed");
      const { id, owner, conversation, ladder, preamble, exposed, brief } = event;
      const { grant, revision, after, behind, seconds } = event;
      const trust = { ...context.trust, exposed, links: LINKS_UNASKED - LINKS_A_CHILD };
      const place = { id, owner, conversation, title: brief.title, after, behind };
      return { ...place, ladder, preamble, grant, revision, seconds, trust };
    }),
    moveUp: assign(({ context, event }) => {
      assertEvent(event, "sibling.settled");
      const others = (ids: string[]): string[] => ids.filter((id) => id !== event.report.child);
      return {
        after: others(context.after),
        behind: others(context.behind),
        trust: { ...context.trust, exposed: true },
      };
    }),
    /** A correction voids what has not begun, and interrupts nothing. */
    listen: assign(({ context, event }) => {
      assertEvent(event, "parent.spoke");
      const corrected = event.revision &&
        { revision: event.revision, calls: outlivingRevision(context), hold: null };
      return { ...corrected, heard: event.seq, trust: { ...context.trust, exposed: true } };
    }),
    countCorrection: assign(({ context }) => ({
      corrections: context.corrections + 1,
      activity: "Mending its work",
    })),
    explainReport: assign(({ event }) => {
      assertEvent(event, ["work.verified", "work.landed"]);
      return { problem: { kind: "stuck", message: event.report.problems.join(" "), seq: event.seq } };
    }),
    report: agent.enqueueActions(({ context, event, enqueue }) => {
      const ending = event.type !== "stop.requested" ? "failed" : event.byParent ? "dropped" : "stopped";
      const report = event.type === "work.verified" || event.type === "work.landed"
        ? event.report
        : unfinished(context, ending);
      enqueue({
        type: "tell",
        params: { to: context.owner ?? "", event: { type: "child.settled", report } },
      });
    }),
  },
}).createMachine({
  id: "child",
  context: emptyContext,
  options: { maxIterations: 30 },
  initial: "new",
  states: {
    new: {
      on: { "child.briefed": { target: "open", actions: "accept" } },
    },

    open: {
      initial: "blocked",
      states: {
        /** For the siblings that it depends on, and those that write where it does. */
        blocked: {
          always: { guard: not("siblingsAhead"), target: "queued" },
        },

        ...openStates({ answered: "#answered", tries: 6 }),

        answered: {
          id: "answered",
          always: [{ guard: "newsUnseen", target: "working" }, { target: "verifying" }],
        },

        verifying: {
          entry: "verifyWork",
          on: {
            "parent.spoke": { target: "working", actions: ["cancel", "listen"] },
            "work.verified": [
              { guard: "editsToLand", target: "landing", actions: "charge" },
              { guard: "accepted", target: "#complete", actions: "charge" },
              { guard: "mayCorrect", target: "working", actions: ["charge", "countCorrection"] },
              { target: "#failed", actions: ["charge", "explainReport"] },
            ],
          },
        },

        /** It is too late to stop: the edits land whole, and are reported. */
        landing: {
          entry: "landWork",
          on: {
            "stop.requested": {},
            "work.landed": [
              { guard: "accepted", target: "#complete", actions: "charge" },
              { target: "#failed", actions: ["charge", "explainReport"] },
            ],
          },
        },
      },

      on: {
        "sibling.settled": [
          {
            guard: "lostDependency",
            target: "failed",
            actions: {
              type: "explain",
              params: ({ event }) => ({
                kind: "stuck",
                message: `It needed “${event.report.title}”, which did not finish.`,
              }),
            },
          },
          { actions: "moveUp" },
        ],
        "parent.spoke": { actions: "listen" },
        "pause.requested": { actions: "requestPause" },
        "resume.requested": { guard: "pauseRequested", actions: "withdrawPause" },
        "budget.freed": { guard: not("noHold"), actions: "endHold" },
        "stop.requested": "stopped",
        "work.parked": { target: "failed", actions: ["charge", "park"] },
      },
    },

    complete: { id: "complete", tags: "ended", entry: "report" },
    failed: { id: "failed", tags: "ended", entry: ["dropWork", "report"] },
    stopped: { tags: "ended", entry: ["dropWork", "report"] },
  },

  on: settling,
});

function unfinished({ id, title, revision, problem }: AgentContext, outcome: Report["outcome"]): Report {
  const problems = [outcome === "failed" ? problem?.message ?? "" : "It was stopped."];
  return { child: id, title, outcome, revision, text: "", problems, sources: [], staged: [] };
}
