/** What Vak says to a model and keeps of its answers, in no provider's format. */
import * as z from "zod";

/** The provider of any OpenAI-compatible server, which is named by its address. */
export const COMPATIBLE = "compatible";

export const ModelRef = z.object({
  provider: z.string().min(1),
  model: z.string().min(1),
  /** The base address: required for a compatible server, an override for the others. */
  url: z.string().optional(),
  /** The window in tokens, where the catalogue does not know it. */
  window: z.int().positive().optional(),
});
export type ModelRef = z.infer<typeof ModelRef>;

/** The models to try, in order. */
export const Ladder = z.array(ModelRef);
export type Ladder = z.infer<typeof Ladder>;

export const Usage = z.object({
  /** Every token of the prompt, cached or not. */
  input: z.number(),
  output: z.number(),
  usd: z.number(),
  /** The provider reported nothing usable, so Vak counted. */
  estimated: z.literal(true).optional(),
  /** The tokens by which the call exceeded its reservation. */
  overrun: z.number().optional(),
});
export type Usage = z.infer<typeof Usage>;

/** A provider's opaque proof, returned to it unchanged. */
const signature = z.string().optional();

export const CallBlock = z.object({
  type: z.literal("call"),
  /** Never empty, and unique within its reply. */
  id: z.string(),
  name: z.string(),
  args: z.record(z.string(), z.json()),
  /** Why the arguments could not be parsed. Such a call never runs. */
  malformed: z.string().optional(),
  signature,
});
export type CallBlock = z.infer<typeof CallBlock>;

export const Block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string(), signature }),
  z.object({ type: z.literal("thinking"), text: z.string(), redacted: z.boolean().optional(), signature }),
  CallBlock,
]);
export type Block = z.infer<typeof Block>;

export const Reply = z.object({
  blocks: z.array(Block),
  /** Who answered. Signatures go back only to the model that made them. */
  by: z.object({ api: z.string(), provider: z.string(), model: z.string() }),
  /** The model ran out of room before it finished. */
  cut: z.literal(true).optional(),
});
export type Reply = z.infer<typeof Reply>;

export const ModelFailure = z.object({
  /**
   * `busy` may pass: a rate limit, an overload, a broken connection or stream.
   * `refused` needs the person: a wrong key, no credit, a spent quota.
   * `overflow` means the request was longer than the window.
   * `blind` means that the model takes no images.
   * `invalid` is anything else that this model will never accept.
   */
  kind: z.enum(["busy", "refused", "overflow", "blind", "invalid"]),
  /** For the person: the cause and the next step. Never holds a key. */
  message: z.string(),
  /** The provider had begun to answer, so it will charge for the request. */
  billed: z.literal(true).optional(),
  /** How long the provider asked us to wait. */
  retryAfterMs: z.number().optional(),
});
export type ModelFailure = z.infer<typeof ModelFailure>;

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  /** JSON Schema. */
  readonly parameters: object;
}

export interface InlineImage {
  readonly mediaType: string;
  readonly base64: string;
}

export type ModelMessage<Image = InlineImage> =
  | { readonly role: "user"; readonly text: string; readonly images?: readonly Image[] }
  | { readonly role: "assistant"; readonly reply: Reply }
  | {
    readonly role: "tool";
    readonly call: string;
    readonly name: string;
    readonly text: string;
    readonly failed: boolean;
    readonly images?: readonly Image[];
  };

export function textOf(reply: Reply): string {
  return reply.blocks.flatMap((block) => block.type === "text" ? [block.text] : []).join("\n\n").trim();
}

export function callsOf(reply: Reply): CallBlock[] {
  return reply.blocks.filter((block) => block.type === "call");
}
