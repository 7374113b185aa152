/** What an agent remembers between steps. It stays small: the transcript lives in the journal. */
import * as z from "zod";
import { PlannedCall } from "./events.ts";
import { Ladder } from "./model.ts";
import { Question } from "./tool.ts";

export const OpenCall = PlannedCall.extend({
  status: z.enum(["pending", "running", "asking"]),
  /** `seq` is the event that asked, which an answer must name. */
  asks: Question.extend({ seq: z.int() }).optional(),
});
export type OpenCall = z.infer<typeof OpenCall>;

export const Problem = z.object({
  /** `setup` and `model` are mended in Settings. */
  kind: z.enum(["setup", "model", "stuck", "parked"]),
  message: z.string(),
  seq: z.int(),
});
export type Problem = z.infer<typeof Problem>;

export const AgentContext = z.object({
  id: z.string(),
  owner: z.string().nullable(),
  title: z.string(),

  /** The blob with this segment's system prompt and tools, and the event after which the segment begins. */
  preamble: z.string(),
  segment: z.int(),
  /** The last message that arrived, that the model saw, and that needs no more answer. */
  heard: z.int(),
  seen: z.int(),
  answered: z.int(),

  ladder: Ladder,
  rung: z.int(),
  /** Counts the tries of the current request on the current rung, from 1. */
  attempt: z.int(),
  retry: z.object({ at: z.number(), cause: z.string() }).nullable(),
  /** A request of about this many tokens overflowed the model, whatever its stated window. */
  ceiling: z.int().nullable(),
  truncationNoticed: z.boolean(),

  calls: z.array(OpenCall),
  /** For each tool, the turns in a row that called it without one success. */
  strikes: z.record(z.string(), z.int()),
  lastToolError: z.string(),
  rounds: z.int(),
  activity: z.string(),
  problem: Problem.nullable(),
  spend: z.object({ tokens: z.number(), usd: z.number(), estimated: z.boolean() }),

  pauseRequested: z.boolean(),
  revision: z.int(),
  result: z.object({ id: z.string(), kind: z.string(), revision: z.int() }).nullable(),
});
export type AgentContext = z.infer<typeof AgentContext>;

/** What a new turn, or a retry by the person, starts from. */
export const freshStart = {
  rung: 0,
  attempt: 1,
  retry: null,
  calls: [],
  strikes: {},
  lastToolError: "",
  rounds: 0,
  activity: "",
  problem: null,
  pauseRequested: false,
} satisfies Partial<AgentContext>;

export const emptyContext: AgentContext = {
  ...freshStart,
  id: "",
  owner: null,
  title: "",
  preamble: "",
  segment: 0,
  heard: 0,
  seen: 0,
  answered: 0,
  ladder: [],
  ceiling: null,
  truncationNoticed: false,
  spend: { tokens: 0, usd: 0, estimated: false },
  revision: 1,
  result: null,
};
