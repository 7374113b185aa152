/** What the set-up page offers: providers, their models, and a look at a server. All of it loads on first use. */
import { Effect } from "effect";
import type { ModelFailure } from "../../machines/model.ts";
import type { ProbedServer } from "./server-probe.ts";

export type { ProbedServer };

export interface ProviderChoice {
  readonly id: string;
  readonly name: string;
  readonly keyVariable?: string;
  readonly keyInEnvironment: boolean;
}

export interface ModelChoice {
  readonly id: string;
  readonly name: string;
}

const BEST_KNOWN = ["anthropic", "openai", "google", "openrouter"];

/** The providers that need only an API key, the best known first. */
export async function listProviders(): Promise<ProviderChoice[]> {
  const { hostedProviders, keyInEnvironment } = await import("./hosted.ts");
  const choices = (await hostedProviders()).map((host) => ({
    id: host.provider.id,
    name: host.provider.name,
    keyVariable: host.keyVariables[0],
    keyInEnvironment: keyInEnvironment(host) !== undefined,
  }));
  return choices.sort((a, b) => placeOf(a.id) - placeOf(b.id) || a.name.localeCompare(b.name));
}

/** A sensible default comes first. An unknown provider has none. */
export async function listModels(provider: string): Promise<ModelChoice[]> {
  const { hostedProviders } = await import("./hosted.ts");
  const host = (await hostedProviders()).find((host) => host.provider.id === provider);
  return host?.models().map(({ id, name }) => ({ id, name })) ?? [];
}

/** Finds a compatible server's base address, its models and, where it tells, the window it serves. */
export function probeServer(url: string, key: string | undefined): Effect.Effect<ProbedServer, ModelFailure> {
  const prober = Effect.promise(() => import("./server-probe.ts"));
  return Effect.flatMap(prober, ({ probe }) => probe(url, key?.trim() || undefined));
}

function placeOf(provider: string): number {
  return BEST_KNOWN.includes(provider) ? BEST_KNOWN.indexOf(provider) : BEST_KNOWN.length;
}
