/** The providers of pi-ai's catalogue that need nothing but an API key. Importing this loads every catalogue. */
import type { Api, Model, Provider } from "@earendil-works/pi-ai";
import { builtinProviders } from "@earendil-works/pi-ai/providers/all";
import { Effect } from "effect";
import type { ModelFailure, ModelRef } from "../../machines/model.ts";
import { type Endpoint, NO_COST } from "./endpoint.ts";
import { invalid } from "./failure.ts";
import { closestTo, recommendedFirst } from "./model-ranking.ts";

export interface HostedProvider {
  readonly provider: Provider;
  readonly keyVariables: readonly string[];
  /** A sensible default comes first. */
  readonly models: () => readonly Model<Api>[];
}

let hosted: Promise<HostedProvider[]> | undefined;

export const hostedEndpoint = Effect.fnUntraced(
  function* (ref: ModelRef, storedKey: string | undefined): Effect.fn.Return<Endpoint, ModelFailure> {
    const host = (yield* Effect.promise(hostedProviders)).find(({ provider }) =>
      provider.id === ref.provider
    );
    const listed = host && modelOf(host, ref.model);
    if (!host || !listed) {
      return yield* Effect.fail(
        invalid(`Vak knows no provider called "${ref.provider}". Choose one in Settings.`),
      );
    }

    const model = {
      ...listed,
      baseUrl: ref.url ? addressFor(listed.api, ref.url) : listed.baseUrl,
      contextWindow: ref.window ?? listed.contextWindow,
      maxTokens: Math.min(listed.maxTokens, Math.ceil((ref.window ?? listed.contextWindow) / 2)),
    };
    const key = keyInEnvironment(host) ?? storedKey;
    return { model, streams: host.provider, callee: { name: host.provider.name, model: ref.model, key } };
  },
);

export function hostedProviders(): Promise<HostedProvider[]> {
  return hosted ??= Promise.all(builtinProviders().map(hostOf)).then((hosts) => hosts.flat());
}

export function keyInEnvironment({ keyVariables }: HostedProvider): string | undefined {
  return keyVariables.map((name) => Deno.env.get(name)?.trim()).find(Boolean);
}

async function hostOf(provider: Provider): Promise<HostedProvider[]> {
  const keyVariables = await keyVariablesOf(provider);
  const listed = provider.getModels();
  // A missing address, or one with a placeholder, needs an account or a region as well.
  const addressed = listed.length > 0 && listed.every(({ baseUrl }) => baseUrl && !baseUrl.includes("{"));
  if (!addressed || keyVariables.length === 0) return [];

  let ranked: Model<Api>[] | undefined;
  return [{ provider, keyVariables, models: () => ranked ??= recommendedFirst(provider.id, listed) }];
}

/** pi-ai lists no variables, so this watches which ones a provider asks an empty environment for. */
async function keyVariablesOf(provider: Provider): Promise<string[]> {
  const asked: string[] = [];
  const env = (name: string): Promise<undefined> => {
    asked.push(name);
    return Promise.resolve(undefined);
  };
  const ctx = { env, fileExists: () => Promise.resolve(false) };
  await provider.auth.apiKey?.resolve({ ctx, signal: new AbortController().signal });
  return asked.filter((name) => name.endsWith("_API_KEY") || name === "HF_TOKEN");
}

function modelOf(host: HostedProvider, id: string): Model<Api> | undefined {
  const listed = host.models().find((model) => model.id === id);
  if (listed) return listed;
  const relative = closestTo(id, host.models());
  return relative && { ...relative, id, name: id, cost: NO_COST };
}

/** These two clients add `/v1` themselves. */
function addressFor(api: Api, url: string): string {
  return ["anthropic-messages", "mistral-conversations"].includes(api) ? url.replace(/\/v1\/?$/, "") : url;
}
