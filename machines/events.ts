/** Every fact that the journal can hold. Stored events are read for ever, so a shape only gains optional fields. */
import * as z from "zod";
import { Ladder, ModelFailure, Reply, Usage } from "./model.ts";
import { Result } from "./result.ts";
import { Assignment, Question, Source } from "./tool.ts";

export const StoredImage = z.object({ mediaType: z.string(), blob: z.string() });
export type StoredImage = z.infer<typeof StoredImage>;

/** Marks a text as a part, starting at `from`, of a longer one that is kept in a blob. */
export const Whole = z.object({ blob: z.string(), length: z.int(), from: z.int() });
export type Whole = z.infer<typeof Whole>;

export const Attachment = z.object({
  id: z.string(),
  name: z.string(),
  /** Where tools find a copy in the workspace. */
  path: z.string(),
  /** The bytes as they were sent. */
  blob: z.string(),
  /** The start of its text, or why it has none. */
  preview: z.string(),
  image: StoredImage.optional(),
});
export type Attachment = z.infer<typeof Attachment>;

/** A person's own words and files. */
export const Said = z.object({ text: z.string(), attachments: z.array(Attachment) });
export type Said = z.infer<typeof Said>;

/** Text for the model that survives a compaction. `seq` is the event it can be paged from. */
export const Note = z.object({
  seq: z.int(),
  text: z.string(),
  /** `standing` notes are carried for ever, `said` ones while there is room. */
  keep: z.enum(["standing", "said"]).optional(),
  whole: Whole.optional(),
  images: z.array(StoredImage).optional(),
});
export type Note = z.infer<typeof Note>;

export const PlannedCall = z.object({
  id: z.string(),
  name: z.string(),
  readOnly: z.boolean(),
  activity: z.string(),
});
export type PlannedCall = z.infer<typeof PlannedCall>;

export const TaskOrder = z.object({
  id: z.string(),
  owner: z.string(),
  assignment: Assignment,
  said: z.array(Said),
  ladder: Ladder,
  /** The blob that holds the system prompt and the tool list. */
  preamble: z.string(),
  zone: z.string(),
});
export type TaskOrder = z.infer<typeof TaskOrder>;

function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), ...shape });
}

/** What people ask for. */
const requests = [
  event("conversation.opened", { id: z.string(), preamble: z.string() }),
  event("message.received", {
    ...Said.shape,
    ladder: Ladder,
    zone: z.string(),
    ongoing: z.array(z.object({ title: z.string(), status: z.string() })),
  }),
  event("question.answered", { call: z.string(), asked: z.int(), text: z.string() }),
  /** `draft` is what had been streamed by then. */
  event("stop.requested", { draft: z.string().optional() }),
  event("pause.requested", {}),
  event("resume.requested", {}),
  event("retry.requested", { ladder: Ladder }),
] as const;

/** What commands come back with. `seen` is the last event that the model's request covered. */
const answers = [
  event("model.replied", {
    reply: Reply,
    usage: Usage,
    seen: z.int(),
    calls: z.array(PlannedCall),
    /** The server read far less than was sent. */
    truncated: z.object({ sent: z.int(), read: z.int() }).optional(),
  }),
  event("model.failed", { failure: ModelFailure, usage: Usage.optional(), sent: z.int().optional() }),
  event("context.filled", {}),
  event("context.compacted", {
    notes: z.array(Note),
    usage: Usage,
    seen: z.int(),
    preamble: z.string(),
  }),
  event("tool.finished", {
    call: z.string(),
    text: z.string(),
    failed: z.literal(true).optional(),
    whole: Whole.optional(),
    image: StoredImage.optional(),
    source: Source.optional(),
    task: TaskOrder.optional(),
  }),
  event("tool.asked", { call: z.string(), question: Question }),
  event("result.published", { result: Result }),
  event("slot.granted", {}),
  event("retry.due", {}),
  /** A command hit a defect, or kept killing the process. */
  event("work.parked", { message: z.string() }),
] as const;

export const Answer = z.discriminatedUnion("type", answers);
export type Answer = z.infer<typeof Answer>;

export const ActorEvent = z.discriminatedUnion("type", [
  ...requests,
  ...answers,
  /** An answer came after its command was cancelled or replaced. Only its usage counts. */
  event("attempt.ignored", { answer: Answer }),
  event("task.requested", TaskOrder.shape),
  event("task.delivered", { task: z.string(), result: Result }),
  event("task.failed", { task: z.string(), title: z.string(), message: z.string() }),
  event("notice.raised", { text: z.string() }),
]);
export type ActorEvent = z.infer<typeof ActorEvent>;

/** An event with its place in its actor's journal and the time it was stored. */
export type Stamped = ActorEvent & { readonly seq: number; readonly at: number };

export type EventOf<Type extends ActorEvent["type"]> = Extract<Stamped, { type: Type }>;
