/** Anthropic's messages API. A thinking block is signed together with the model and the prompt before it. */
import { createHash } from "node:crypto";
import { piecesOf } from "../../connectors/models/script.ts";
import type { Block, CallBlock, InlineImage, ModelMessage } from "../../machines/model.ts";
import type { Dialect, Prompt, Speech } from "./model-server-dialect.ts";

type Body = {
  model: string;
  system?: Content;
  messages: { role: "user" | "assistant" | "system"; content: Content }[];
  tools?: { name: string; description?: string; input_schema: object; defer_loading?: boolean }[];
};

type Content = string | Part[];

type Part =
  | { type: "text"; text: string }
  | { type: "image"; source: { media_type: string; data: string } }
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "tool_use"; id: string; name: string; input: CallBlock["args"] }
  | { type: "tool_result"; tool_use_id: string; content: Content; is_error?: boolean };

export const anthropic: Dialect = {
  read,
  errorBody: ({ status, message }) => ({
    type: "error",
    error: { type: status < 500 ? "invalid_request_error" : "api_error", message },
  }),
};

function read(text: string): Prompt {
  const body: Body = JSON.parse(text);
  const by = { api: "anthropic-messages", provider: "scripted", model: body.model };
  const system = wordsIn(body.system ?? "").text;
  const tools = (body.tools ?? []).filter((tool) => !tool.defer_loading).map((tool) => ({
    name: tool.name,
    description: tool.description ?? "",
    parameters: tool.input_schema,
  }));

  const prefix = createHash("sha256").update(JSON.stringify([body.model, system, tools]));
  const sign = (thinking: string): string => prefix.copy().update(thinking).digest("base64");
  const names = new Map<string, string>();
  const messages: ModelMessage[] = [];
  let fault: string | undefined;

  for (const { role, ...message } of body.messages) {
    const parts = partsOf(message.content);
    for (const part of parts) {
      if (part.type === "thinking" && part.signature !== sign(part.thinking)) {
        fault = "Invalid `signature` in `thinking` block";
      }
      if (part.type !== "tool_use") continue;
      if (names.has(part.id) || !/^[\w-]+$/.test(part.id)) fault = "`tool_use` ids must be plain and unique";
      names.set(part.id, part.name);
    }
    prefix.update(JSON.stringify({ ...message, content: parts }, withoutCacheMarks));

    if (role === "assistant") messages.push({ role, reply: { blocks: parts.flatMap(blockOf), by } });
    if (role === "user") messages.push(...fromUser(parts, names));
  }

  return {
    body,
    model: body.model,
    system,
    tools,
    messages,
    fault,
    answer: (speech) => answer(body, speech, sign),
  };
}

function withoutCacheMarks(key: string, value: unknown): unknown {
  return key === "cache_control" ? undefined : value;
}

function partsOf(content: Content): Part[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function wordsIn(content: Content): { text: string; images?: InlineImage[] } {
  const parts = partsOf(content);
  const text = parts.map((part) => part.type === "text" ? part.text : "").join("");
  const images = parts.flatMap((part) =>
    part.type === "image" ? [{ mediaType: part.source.media_type, base64: part.source.data }] : []
  );
  return images.length > 0 ? { text, images } : { text };
}

function blockOf(part: Part): Block[] {
  if (part.type === "text") return [{ type: "text", text: part.text }];
  if (part.type === "thinking") return [{ type: "thinking", text: part.thinking, signature: part.signature }];
  return part.type === "tool_use" ? [{ type: "call", id: part.id, name: part.name, args: part.input }] : [];
}

function fromUser(parts: Part[], names: Map<string, string>): ModelMessage[] {
  const results = parts.filter((part) => part.type === "tool_result").map((part): ModelMessage => ({
    role: "tool",
    call: part.tool_use_id,
    name: names.get(part.tool_use_id) ?? "",
    failed: part.is_error ?? false,
    ...wordsIn(part.content),
  }));
  const onlyResults = results.length > 0 && results.length === parts.length;
  return onlyResults ? results : [...results, { role: "user", ...wordsIn(parts) }];
}

async function* answer(
  body: Body,
  speech: Speech,
  sign: (thinking: string) => string,
): AsyncGenerator<string> {
  const { finish, cachedTokens = 0 } = speech.quirks;
  const event = (type: string, data: object = {}): string =>
    `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;

  let index = -1;
  const stop = (): string => index < 0 ? "" : event("content_block_stop", { index });
  const start = (block: object): string =>
    stop() + event("content_block_start", { index: ++index, content_block: block });
  const delta = (delta: object): string => event("content_block_delta", { index, delta });

  yield event("message_start", { message: { id: "msg_1", role: "assistant", model: body.model, usage: {} } });
  if (speech.thinking) {
    yield start({ type: "thinking", thinking: "" });
    for (const thinking of piecesOf(speech.thinking)) yield delta({ type: "thinking_delta", thinking });
    yield delta({ type: "signature_delta", signature: sign(speech.thinking) });
  }
  const beforeText = index;
  for await (const text of speech.text) {
    if (index === beforeText) yield start({ type: "text", text: "" });
    yield delta({ type: "text_delta", text });
  }
  for (const { id, name, pieces } of speech.calls) {
    yield start({ type: "tool_use", id, name, input: {} });
    for (const piece of pieces) yield delta({ type: "input_json_delta", partial_json: piece });
  }

  if (finish === "overloaded") {
    yield event("error", { error: { type: "overloaded_error", message: "Overloaded" } });
  }
  if (finish === "overloaded" || finish === "none") return;
  const natural = speech.calls.length > 0 ? "tool_use" : "end_turn";
  const usage = speech.usage();
  yield stop() + event("message_delta", {
    delta: { stop_reason: finish ? { length: "max_tokens", filtered: "refusal" }[finish] : natural },
    usage: usage && {
      input_tokens: usage.input - cachedTokens,
      cache_read_input_tokens: cachedTokens,
      output_tokens: usage.output,
    },
  });
  yield event("message_stop");
}
