/** A model reference resolved to everything that a request needs. */
import type { Api, Model, ProviderStreams } from "@earendil-works/pi-ai";
import type { Callee } from "./failure.ts";

export interface Endpoint {
  readonly model: Model<Api>;
  readonly streams: Pick<ProviderStreams, "streamSimple">;
  readonly callee: Callee;
  /** When present, these are sent in place of the SDK's headers, and a key is optional. */
  readonly headers?: Record<string, string>;
}

export const NO_COST = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } as const;
