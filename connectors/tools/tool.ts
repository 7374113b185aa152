/** The shape of a tool. Arguments are validated before `run`, and long text is paged after it. */
import { Data, type Effect } from "effect";
import type * as z from "zod";
import type { Assignment, Question, SearchSettings, Source } from "../../machines/tool.ts";

export interface Tool<Args = unknown> {
  readonly name: string;
  /** Sent with every request, so every word costs. */
  readonly description: string;
  readonly args: z.ZodType<Args>;
  readonly offeredTo: readonly ("conversation" | "outcome")[];
  /** Changes nothing, so it may run beside other such calls. */
  readonly readOnly: boolean;
  /** What the person sees while it runs, such as "Reading notes.txt". */
  activity(args: Args): string;
  run(args: Args, context: ToolContext): Effect.Effect<ToolOutput, Rejected>;
}

export interface ToolContext {
  /** The absolute path of the workspace's folder, the only part of the disk that tools see. */
  readonly folder: string;
  /** Private `host:port` pairs that tools may reach. */
  readonly allowHosts: readonly string[];
  readonly search: SearchSettings & { readonly key?: string };
}

/** Content for the model, or a request that only the runtime can carry out. */
export type ToolOutput =
  | Content
  | { readonly ask: Question }
  | { readonly start: Assignment }
  | { readonly more: { readonly entry: number; readonly offset: number } };

export interface Content {
  readonly text: string;
  readonly image?: { readonly mediaType: string; readonly bytes: Uint8Array };
  readonly source?: Source;
}

/** Nothing happened. The message tells the model the cause and what to do next. */
export class Rejected extends Data.TaggedError("Rejected")<{ readonly message: string }> {}

/** Infers the argument type from the schema. */
export function defineTool<Args>(tool: Tool<Args>): Tool<Args> {
  return tool;
}
