/** The one door to language models. It never retries: the charts own that. */
import { Context, type Effect } from "effect";
import type { ModelFailure, ModelMessage, ModelRef, Reply, ToolSpec, Usage } from "../../machines/model.ts";

export class Models extends Context.Service<Models, {
  readonly describe: (ref: ModelRef) => Effect.Effect<ModelInfo, ModelFailure>;
  /** Interrupting the effect aborts the request. */
  readonly call: (request: ModelRequest) => Effect.Effect<ModelAnswer, ModelFailure>;
}>()("vak/Models") {}

export interface ModelInfo {
  /** In tokens. */
  readonly window: number;
  readonly maxOutput: number;
  /** The least room that an answer needs. A model that thinks needs more. */
  readonly minOutput: number;
  /** US dollars a million tokens; zero when unknown. */
  readonly price: { readonly input: number; readonly output: number };
}

export interface ModelRequest {
  readonly ref: ModelRef;
  /** The key from Settings. A provider's own environment variable wins over it. */
  readonly key: string | undefined;
  /** Requests with one session share a prefix, which providers cache. */
  readonly session: string;
  readonly system: string;
  readonly tools: readonly ToolSpec[];
  readonly messages: readonly ModelMessage[];
  readonly maxOutput: number;
  /** Receives the answer's text as it arrives, without any reasoning. */
  readonly onText: (delta: string) => void;
}

export interface ModelAnswer {
  readonly reply: Reply;
  /** Absent when the provider reported none, or only zeros. */
  readonly usage: Usage | undefined;
}

export const ROOM_TO_ANSWER = 256;

/** With less room than this, thinking would crowd out the answer. */
export const ROOM_TO_THINK = 4096;
