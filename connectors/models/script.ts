/** What a scripted model is told and may answer, and the requests it rejects as a real provider would. */
import type { Block, ModelMessage, ToolSpec } from "../../machines/model.ts";

export type Script = (request: ScriptedRequest) => Turn | Promise<Turn>;

export interface ScriptedRequest {
  readonly model: string;
  readonly system: string;
  /** The names of the tools on offer. */
  readonly tools: string[];
  readonly messages: readonly ModelMessage[];
  /** Aborts when the caller gives up. */
  readonly signal: AbortSignal;
}

export interface Turn {
  readonly text?: string | AsyncIterable<string>;
  readonly calls?: readonly { readonly name: string; readonly args: object }[];
  readonly thinking?: string;
  /** Null reports none; absent reports a realistic count. */
  readonly usage?: { readonly input: number; readonly output: number } | null;
  readonly error?: TurnError;
}

export interface TurnError {
  readonly status: number;
  readonly message: string;
  /** In seconds. */
  readonly retryAfter?: number;
}

export const SCRIPTED_WINDOW = 200_000;

export const CHARS_PER_TOKEN = 4;
const TOKENS_PER_MESSAGE = 4;
const TOKENS_PER_IMAGE = 1000;
const PIECE_LENGTH = 16;

/** The error that a real provider would answer this request with, if any. */
export function rejectionOf(
  messages: readonly ModelMessage[],
  tokens: number,
  window: number,
): TurnError | undefined {
  const fault = faultIn(messages);
  if (fault) return { status: 400, message: fault };
  if (tokens <= window) return undefined;
  return { status: 400, message: `prompt is too long: ${tokens} tokens > ${window} maximum` };
}

function faultIn(messages: readonly ModelMessage[]): string | undefined {
  const unanswered: string[] = [];

  for (const message of messages) {
    if (isEmpty(message)) return `a ${message.role} message is empty`;

    if (message.role === "tool") {
      const at = unanswered.indexOf(message.call);
      if (at < 0) return `the result for ${message.call} follows no open tool call`;
      unanswered.splice(at, 1);
    } else if (unanswered.length > 0) {
      break;
    } else if (message.role === "assistant") {
      for (const block of message.reply.blocks) {
        if (block.type !== "call") continue;
        if (unanswered.includes(block.id)) return `the tool call id ${block.id} is used twice`;
        unanswered.push(block.id);
      }
    }
  }

  if (unanswered.length > 0) return `the tool call ${unanswered[0]} is not followed by a result`;
  if (messages.length === 0) return "there are no messages";
  return messages.at(-1)?.role === "assistant" ? "the last message is the assistant's" : undefined;
}

function isEmpty(message: ModelMessage): boolean {
  if (message.role !== "assistant") return !message.images?.length && message.text.trim() === "";
  return !message.reply.blocks.some((block) =>
    block.type === "call" || (block.type === "text" && block.text.trim() !== "")
  );
}

export function promptTokens(
  system: string,
  tools: readonly ToolSpec[],
  messages: readonly ModelMessage[],
): number {
  let tokens = system.length / CHARS_PER_TOKEN;
  for (const tool of tools) {
    tokens += (tool.name.length + tool.description.length + jsonLength(tool.parameters)) / CHARS_PER_TOKEN;
  }
  for (const message of messages) {
    tokens += TOKENS_PER_MESSAGE;
    tokens += message.role === "assistant"
      ? replyTokens(message.reply.blocks)
      : message.text.length / CHARS_PER_TOKEN + (message.images?.length ?? 0) * TOKENS_PER_IMAGE;
  }
  return Math.ceil(tokens);
}

export function replyTokens(blocks: readonly Block[]): number {
  let chars = 0;
  for (const block of blocks) {
    chars += block.type === "call" ? block.name.length + jsonLength(block.args) : block.text.length;
  }
  return Math.ceil(chars / CHARS_PER_TOKEN);
}

/** A history is counted again on every round, so each object is serialised only once. */
const jsonLengths = new WeakMap<object, number>();

function jsonLength(value: object): number {
  const known = jsonLengths.get(value);
  if (known !== undefined) return known;
  const length = JSON.stringify(value).length;
  jsonLengths.set(value, length);
  return length;
}

export function* piecesOf(text: string): Generator<string> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PIECE_LENGTH;
    const splitsPair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
    if (splitsPair) end += 1;
    yield text.slice(start, end);
  }
}
