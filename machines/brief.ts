/** What a task hands to a child, what the child may do, and what comes back. */
import * as z from "zod";
import { Source } from "./tool.ts";

const told = z.string().trim().min(1);

export const Brief = z.object({
  title: told.max(200).describe("A few words, for the person"),
  goal: told,
  context: told.describe("All that it needs to know. It sees nothing else"),
  sources: z.array(z.string().max(2000)).max(50).describe("Files or addresses to read first"),
  output: told.describe("The files to write and what to report"),
  paths: z.array(told.max(1000)).max(50).describe("The only files or folders it may write"),
  check: told.max(4000).optional().describe("A command that must exit 0, run from the workspace folder"),
  after: z.array(z.int()).max(50).optional().describe("Indexes of briefs that it depends on"),
  seconds: z.number().positive().optional().describe("Time limit; 900 by default"),
});
export type Brief = z.infer<typeof Brief>;

export const BRIEFS_AT_ONCE = 50;
export const CHILDREN_A_TASK = 200;
export const CHILD_SECONDS = 900;

/** How often work that fails its verification goes back to the child. */
export const CORRECTIONS = 2;

/** What an actor may do. Only data from the runtime ever sets it. */
export const Grant = z.object({
  /** Where it may write, from the workspace's folder. */
  paths: z.array(z.string()),
  /** How many levels of children it may still start. */
  depth: z.int(),
});
export type Grant = z.infer<typeof Grant>;

export const TASK_GRANT: Grant = { paths: ["."], depth: 1 };

export function childGrant(parent: Grant, paths: readonly string[]): Grant {
  return { paths: paths.filter((path) => mayWrite(parent, path)), depth: parent.depth - 1 };
}

export function mayWrite({ paths }: Pick<Grant, "paths">, path: string): boolean {
  return paths.some((granted) => isWithin(granted, path));
}

export function isWithin(folder: string, path: string): boolean {
  return folder === "." || path === folder || path.startsWith(`${folder}/`);
}

/** `before` and `after` are blobs, or null where there is no file. */
export const FileChange = z.object({
  path: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
  mode: z.int(),
});
export type FileChange = z.infer<typeof FileChange>;

export const CheckRun = z.object({ command: z.string(), ok: z.boolean(), output: z.string() });
export type CheckRun = z.infer<typeof CheckRun>;

/** How a child's part ended. Everything but `text` comes from the runtime. */
export const Report = z.object({
  child: z.string(),
  title: z.string(),
  /** `dropped` is a part that its parent no longer wanted. */
  outcome: z.enum(["done", "failed", "stopped", "dropped"]),
  /** The revision of the task that it last heard of. */
  revision: z.int(),
  text: z.string(),
  problems: z.array(z.string()),
  check: CheckRun.optional(),
  sources: z.array(Source),
  /** Its changes inside a git repository, which wait for the person to apply them. */
  staged: z.array(FileChange),
});
export type Report = z.infer<typeof Report>;

/**
 * The briefs' indexes with every dependency first, or why there is no such order. Briefs whose paths overlap take
 * turns in this order too, which therefore cannot deadlock.
 */
export function inOrder(briefs: readonly Pick<Brief, "title" | "after">[]): number[] | string {
  for (const [index, { after = [] }] of briefs.entries()) {
    const wrong = after.find((other) => !briefs[other]);
    if (wrong !== undefined) {
      return `Brief ${index} depends on ${wrong}, but the indexes run from 0 to ${briefs.length - 1}.`;
    }
  }
  const order = new Set<number>();
  for (let size = -1; size < order.size;) {
    size = order.size;
    briefs.forEach(({ after = [] }, index) => after.every((other) => order.has(other)) && order.add(index));
  }
  const stuck = briefs.flatMap(({ title }, index) => order.has(index) ? [] : `${index} ("${title}")`);
  return stuck.length === 0
    ? [...order]
    : `The dependencies form a cycle, so briefs ${stuck.join(", ")} could never start.`;
}

/** The net effect of changes made one after another. One that starts from other content starts afresh. */
export function combined(changes: readonly FileChange[]): FileChange[] {
  const net = new Map<string, FileChange>();
  for (const change of changes) {
    const earlier = net.get(change.path);
    net.set(change.path, earlier?.after === change.before ? { ...change, before: earlier.before } : change);
  }
  return [...net.values()].filter(({ before, after }) => before !== after);
}
