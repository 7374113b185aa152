/** Translates between Vak's messages and pi-ai's. pi-ai returns a signature only to the model that made it. */
import type {
  AssistantMessage,
  ImageContent,
  Message,
  TextContent,
  ToolCall,
  TranscriptContext,
} from "@earendil-works/pi-ai";
import { normalizeContext } from "@earendil-works/pi-ai/utils/transcript";
import { type Block, CallBlock, type InlineImage, type Reply, type Usage } from "../../machines/model.ts";
import { isWholeJson, newCallId } from "./call-chunks.ts";
import { NO_COST } from "./endpoint.ts";
import type { ModelAnswer, ModelRequest } from "./models.ts";
import { withoutReasoning } from "./reasoning-tags.ts";

type Content = AssistantMessage["content"][number];

/** How hard a model that can think is asked to. Anthropic makes it part of the signed and cached prompt. */
export const EFFORT = "medium";

const NO_USAGE = { ...NO_COST, totalTokens: 0, cost: { ...NO_COST, total: 0 } };

export function contextOf({ system, tools, messages }: ModelRequest): TranscriptContext {
  // Some servers number the calls of every reply from zero; others reject a history that repeats an id.
  const sentAs = new Map<string, string>();

  const history = messages.map((message, at): Message => {
    if (message.role === "user") {
      const content = message.images?.length ? partsOf(message.text, message.images) : message.text;
      return { role: "user", content, timestamp: 0 };
    }
    if (message.role === "tool") {
      return {
        role: "toolResult",
        toolCallId: sentAs.get(message.call) ?? message.call,
        toolName: message.name,
        content: partsOf(message.text, message.images),
        isError: message.failed,
        timestamp: 0,
      };
    }
    for (const block of message.reply.blocks) {
      if (block.type === "call") sentAs.set(block.id, sentAs.has(block.id) ? `${at}_${block.id}` : block.id);
    }
    return assistantMessageOf(message.reply, sentAs);
  });

  return normalizeContext({ systemPrompt: system, tools: [...tools], messages: history });
}

function partsOf(text: string, images: readonly InlineImage[] = []): (TextContent | ImageContent)[] {
  const parts: (TextContent | ImageContent)[] = text ? [{ type: "text", text }] : [];
  for (const image of images) parts.push({ type: "image", mimeType: image.mediaType, data: image.base64 });
  return parts;
}

function assistantMessageOf({ blocks, by }: Reply, sentAs: Map<string, string>): AssistantMessage {
  const content = blocks.map((block): Content => {
    const { signature } = block;
    switch (block.type) {
      case "text":
        return { type: "text", text: block.text, textSignature: signature };
      case "thinking":
        return {
          type: "thinking",
          thinking: block.text,
          redacted: block.redacted,
          thinkingSignature: signature,
        };
      case "call": {
        const id = sentAs.get(block.id) ?? block.id;
        return { type: "toolCall", id, name: block.name, arguments: block.args, thoughtSignature: signature };
      }
    }
  });
  return {
    role: "assistant",
    content,
    api: by.api,
    provider: by.provider,
    model: by.model,
    providerThinkingLevel: EFFORT,
    usage: NO_USAGE,
    stopReason: "stop",
    timestamp: 0,
  };
}

/** `sentArguments` holds the raw arguments of each call, at its place in the message's content. */
export function answerOf(message: AssistantMessage, sentArguments: readonly string[]): ModelAnswer {
  const cut = message.stopReason === "length";
  const ids = new Set<string>();

  const blocks = message.content.flatMap((content, at): Block[] => {
    if (content.type === "thinking") {
      const { thinking: text, redacted, thinkingSignature } = content;
      return [{ type: "thinking", text, ...(redacted && { redacted }), ...signed(thinkingSignature) }];
    }
    if (content.type === "text") {
      const text = withoutReasoning(content.text);
      return text || content.textSignature ? [{ type: "text", text, ...signed(content.textSignature) }] : [];
    }
    const id = content.id && !ids.has(content.id) ? content.id : newCallId();
    ids.add(id);
    const unfinished = cut && at === message.content.length - 1 && !isWholeJson(sentArguments[at] ?? "");
    return [callOf(content, id, unfinished)];
  });

  const says = blocks.some((block) => block.type === "call" || (block.type === "text" && block.text !== ""));
  const by = { api: message.api, provider: message.provider, model: message.model };
  return { reply: { blocks: says ? blocks : [], by, ...(cut && { cut }) }, usage: usageOf(message) };
}

function callOf(call: ToolCall, id: string, unfinished: boolean): CallBlock {
  // Providers reject a history with a nameless call.
  const block = { type: "call", id, name: call.name || "unnamed", ...signed(call.thoughtSignature) } as const;
  const malformed = unfinished
    ? "The reply reached its length limit before the arguments were complete."
    : call.argumentsError?.split("\n", 1)[0];
  if (malformed) return { ...block, args: {}, malformed };

  const args = CallBlock.shape.args.safeParse(call.arguments);
  return args.success
    ? { ...block, args: args.data }
    : { ...block, args: {}, malformed: "The arguments are not a JSON object." };
}

function signed(signature: string | undefined): { signature?: string } {
  return signature ? { signature } : {};
}

function usageOf({ usage }: AssistantMessage): Usage | undefined {
  const input = usage.input + usage.cacheRead + usage.cacheWrite;
  if (!(input + usage.output > 0)) return undefined;
  return { input, output: usage.output, usd: Math.max(0, usage.cost.total) };
}
