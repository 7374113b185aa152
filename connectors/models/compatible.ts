/** Any server that speaks OpenAI's chat completions: Ollama, llama.cpp, LM Studio, vLLM. */
import type { Model } from "@earendil-works/pi-ai";
import { openAICompletionsApi } from "@earendil-works/pi-ai/api/openai-completions.lazy";
import { Effect } from "effect";
import { COMPATIBLE, type ModelFailure, type ModelRef } from "../../machines/model.ts";
import { type Endpoint, NO_COST } from "./endpoint.ts";
import { invalid } from "./failure.ts";

const DEFAULT_WINDOW = 32_768;
const MAX_OUTPUT = 8192;

const streams = openAICompletionsApi();

export function compatibleEndpoint(
  ref: ModelRef,
  key: string | undefined,
): Effect.Effect<Endpoint, ModelFailure> {
  return Effect.map(baseAddress(ref.url ?? ""), (baseUrl) => {
    const window = ref.window ?? DEFAULT_WINDOW;
    const model: Model<"openai-completions"> = {
      id: ref.model,
      name: ref.model,
      api: "openai-completions",
      provider: COMPATIBLE,
      baseUrl,
      input: ["text", "image"],
      reasoning: false,
      cost: NO_COST,
      contextWindow: window,
      maxTokens: Math.min(MAX_OUTPUT, Math.ceil(window / 4)),
      compat: { supportsStore: false, maxTokensField: "max_tokens", requiresNonNullAssistantContent: true },
    };
    return {
      model,
      streams,
      callee: { name: serverName(baseUrl), model: ref.model, key },
      headers: headersFor(key),
    };
  });
}

/** The address as people type or paste it: perhaps with no scheme, no `/v1`, or the whole route. */
export function baseAddress(typed: string): Effect.Effect<string, ModelFailure> {
  const address = typed.trim();
  const url = URL.parse(address.includes("://") ? address : `http://${address}`);
  if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password) {
    return Effect.fail(invalid(
      "The model server's address should look like http://localhost:11434/v1, with no password in it. " +
        "Check it in Settings.",
    ));
  }
  const path = url.pathname.replace(/\/+$/, "");
  return Effect.succeed(
    url.origin + (path === "" ? "/v1" : path.replace(/\/(chat\/completions|models)$/, "")),
  );
}

export function serverName(baseUrl: string): string {
  return `The model server at ${baseUrl}`;
}

/** OpenAI's SDK would add headers from OPENAI_* variables, which are not meant for this server. */
export function headersFor(key: string | undefined): Record<string, string> {
  const headers = { "content-type": "application/json", "user-agent": "vak" };
  return key ? { ...headers, authorization: `Bearer ${key}` } : headers;
}
