/** What the model server needs from a wire format, and the ways a script can bend one. */
import type { Turn, TurnError } from "../../connectors/models/script.ts";
import type { ModelMessage, ToolSpec } from "../../machines/model.ts";

export interface Dialect {
  /** Throws when the text is not a request in this format. */
  readonly read: (text: string) => Prompt;
  readonly errorBody: (error: TurnError) => object;
}

export interface Prompt {
  readonly body: Readonly<Record<string, unknown>>;
  readonly model: string;
  readonly system: string;
  readonly tools: readonly ToolSpec[];
  readonly messages: readonly ModelMessage[];
  /** A reason to reject it that only this format has. */
  readonly fault?: string;
  /** The answer, as server-sent events. */
  readonly answer: (speech: Speech) => AsyncGenerator<string>;
}

export interface Speech {
  readonly thinking: string | undefined;
  readonly text: Iterable<string> | AsyncIterable<string>;
  /** `pieces` is the JSON of the arguments, as far as it is sent. */
  readonly calls: readonly { id: string; name: string; args: object; pieces: readonly string[] }[];
  /** Complete once `text` has been read. */
  readonly usage: () => { input: number; output: number } | null;
  readonly quirks: Quirks;
}

export interface ServerTurn extends Turn {
  readonly quirks?: Quirks;
}

export interface Quirks {
  /** Sends only half, or none, of the last call's arguments. Without `finish`, the stream ends there. */
  readonly cutArguments?: "halfway" | "at-start";
  /** No finish reason, the output limit, a content filter, or an overload reported inside the stream. */
  readonly finish?: "none" | "length" | "filtered" | "overloaded";
  /** How many of the prompt's tokens came from the cache. */
  readonly cachedTokens?: number;
  /** This and the rest bend chat completions only. */
  readonly index?: "same" | "missing";
  readonly ids?: "same" | "missing";
  readonly objectArguments?: boolean;
  /** Every chunk of a call repeats its id and name, and a last one carries nothing else. */
  readonly repeatNames?: boolean;
}
