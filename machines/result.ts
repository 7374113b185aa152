/** What a task hands back. */
import * as z from "zod";
import { FileChange, Report } from "./brief.ts";
import { Source } from "./tool.ts";

export const Check = z.object({
  deliverable: z.string(),
  /** `unchecked` is a description that only a person can judge. */
  status: z.enum(["shown", "missing", "unchecked"]),
  note: z.string(),
});
export type Check = z.infer<typeof Check>;

export const Result = z.object({
  id: z.string(),
  kind: z.enum(["document", "change"]),
  revision: z.int(),
  /** The revision of the task that it answers. */
  taskRevision: z.int(),
  title: z.string(),
  markdown: z.string(),
  /** What the task really read and wrote, taken from its journal. */
  sources: z.array(Source),
  checks: z.array(Check),
  parts: z.array(
    Report.pick({ child: true, title: true, outcome: true, revision: true, problems: true, check: true }),
  ),
  /** Edits inside a git repository, which the person applies. */
  change: z.object({ files: z.array(FileChange), diff: z.string() }).optional(),
  /** What keeps the task from being complete, in words for the person. */
  missing: z.array(z.string()),
});
export type Result = z.infer<typeof Result>;
