/** OpenAI's chat completions, as local servers speak it too. */
import { piecesOf } from "../../connectors/models/script.ts";
import type { Block, InlineImage, ModelMessage, ToolSpec } from "../../machines/model.ts";
import type { Dialect, Prompt, Speech } from "./model-server-dialect.ts";

type Body = {
  model: string;
  messages: Message[];
  tools?: { function: ToolSpec }[];
  stream_options?: { include_usage?: boolean };
};

interface Message {
  role: "system" | "developer" | "user" | "assistant" | "tool";
  content: string | null | { text?: string; image_url?: { url: string } }[];
  reasoning_content?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export const openai: Dialect = { read, errorBody: ({ message }) => ({ error: { message } }) };

function read(text: string): Prompt {
  const body: Body = JSON.parse(text);
  const by = { api: "openai-completions", provider: "scripted", model: body.model };
  const names = new Map<string, string>();
  const messages: ModelMessage[] = [];
  let system = "";

  for (const message of body.messages) {
    const text = textIn(message);
    if (message.role === "user") {
      messages.push({ role: "user", text, ...imagesIn(message) });
    } else if (message.role === "assistant") {
      for (const call of message.tool_calls ?? []) names.set(call.id, call.function.name);
      messages.push({ role: "assistant", reply: { blocks: blocksIn(message, text), by } });
    } else if (message.role === "tool") {
      // The format cannot say that a tool failed.
      const call = message.tool_call_id ?? "";
      messages.push({ role: "tool", call, name: names.get(call) ?? "", text, failed: false });
    } else {
      system += text;
    }
  }

  const tools = body.tools?.map((tool) => tool.function) ?? [];
  return { body, model: body.model, system, tools, messages, answer: (speech) => answer(body, speech) };
}

function textIn({ content }: Message): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : content ?? "";
}

function imagesIn({ content }: Message): { images?: InlineImage[] } {
  if (!Array.isArray(content)) return {};
  const images = content.flatMap(({ image_url }) => {
    const [mediaType, base64] = image_url?.url.slice("data:".length).split(";base64,") ?? [];
    return mediaType && base64 ? [{ mediaType, base64 }] : [];
  });
  return images.length > 0 ? { images } : {};
}

function blocksIn(message: Message, text: string): Block[] {
  const blocks: Block[] = [];
  if (message.reasoning_content) blocks.push({ type: "thinking", text: message.reasoning_content });
  if (text) blocks.push({ type: "text", text });
  for (const { id, function: call } of message.tool_calls ?? []) {
    blocks.push({ type: "call", id, name: call.name, args: JSON.parse(call.arguments) });
  }
  return blocks;
}

async function* answer(body: Body, speech: Speech): AsyncGenerator<string> {
  const { finish, cachedTokens = 0 } = speech.quirks;
  const event = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;
  const head = { id: "chatcmpl-1", object: "chat.completion.chunk", model: body.model };
  const chunk = (delta: object, finish_reason: string | null = null): string =>
    event({ ...head, choices: [{ index: 0, delta, finish_reason }] });

  yield chunk({ role: "assistant", content: "" });
  for (const piece of piecesOf(speech.thinking ?? "")) yield chunk({ reasoning_content: piece });
  for await (const piece of speech.text) yield chunk({ content: piece });
  for (const delta of callDeltas(speech)) yield chunk({ tool_calls: [delta] });

  if (finish === "overloaded") yield event({ error: { message: "Overloaded" } });
  if (finish === "overloaded" || finish === "none") return;
  const natural = speech.calls.length > 0 ? "tool_calls" : "stop";
  yield chunk({}, finish === "filtered" ? "content_filter" : finish ?? natural);

  const usage = speech.usage();
  if (usage && body.stream_options?.include_usage) {
    const counts = { prompt_tokens: usage.input, completion_tokens: usage.output };
    yield event({
      ...head,
      choices: [],
      usage: { ...counts, prompt_tokens_details: { cached_tokens: cachedTokens } },
    });
  }
  yield "data: [DONE]\n\n";
}

function* callDeltas({ calls, quirks }: Speech): Generator<object> {
  for (const [at, { name, ...call }] of calls.entries()) {
    const index = { own: at, same: 0, missing: undefined }[quirks.index ?? "own"];
    const id = { own: call.id, same: "call_0", missing: undefined }[quirks.ids ?? "own"];
    const named = (args: string | object): object => ({
      index,
      id,
      type: "function",
      function: { name, arguments: args },
    });

    if (quirks.objectArguments) {
      yield named(call.args);
    } else {
      yield named("");
      for (const piece of call.pieces) {
        yield quirks.repeatNames ? named(piece) : { index, function: { arguments: piece } };
      }
    }
    if (quirks.repeatNames) yield named("");
  }
}
