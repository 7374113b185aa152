/** Real models, through pi-ai. Nothing of it loads before the first use. */
import { Context, Effect, Layer } from "effect";
import { COMPATIBLE, type ModelFailure, type ModelRef } from "../../machines/model.ts";
import type { Endpoint } from "./endpoint.ts";
import { type ModelInfo, Models, ROOM_TO_ANSWER, ROOM_TO_THINK } from "./models.ts";

/** How long a model may stay silent, in milliseconds. On a CPU, reading a long prompt takes minutes. */
export const SilenceLimit = Context.Reference<number>("vak/SilenceLimit", {
  defaultValue: () => 15 * 60_000,
});

export const piModels: Layer.Layer<Models> = Layer.effect(
  Models,
  Effect.gen(function* () {
    const silenceLimit = yield* SilenceLimit;
    const compatible = lazily(() => import("./compatible.ts"));
    const hosted = lazily(() => import("./hosted.ts"));
    const exchange = lazily(() => import("./exchange.ts"));

    const endpointOf = (ref: ModelRef, key?: string): Effect.Effect<Endpoint, ModelFailure> =>
      ref.provider === COMPATIBLE
        ? Effect.flatMap(compatible, (module) => module.compatibleEndpoint(ref, key))
        : Effect.flatMap(hosted, (module) => module.hostedEndpoint(ref, key));

    const described = new WeakMap<ModelRef, ModelInfo>();

    return Models.of({
      describe: Effect.fnUntraced(function* (ref) {
        const info = described.get(ref) ?? infoOf(yield* endpointOf(ref));
        described.set(ref, info);
        return info;
      }),
      call: Effect.fnUntraced(function* (request) {
        const endpoint = yield* endpointOf(request.ref, request.key?.trim() || undefined);
        const { ask } = yield* exchange;
        return yield* ask(endpoint, request, silenceLimit);
      }),
    });
  }),
);

function infoOf({ model }: Endpoint): ModelInfo {
  // Routers list a negative price for a model they have yet to choose.
  const price = { input: Math.max(0, model.cost.input), output: Math.max(0, model.cost.output) };
  return {
    window: model.contextWindow,
    maxOutput: model.maxTokens,
    minOutput: model.reasoning ? ROOM_TO_THINK : ROOM_TO_ANSWER,
    price,
  };
}

/** Unlike `Effect.cached`, it does not remember that its first caller was interrupted. */
function lazily<Module>(load: () => Promise<Module>): Effect.Effect<Module> {
  let loading: Promise<Module> | undefined;
  let loaded: Module | undefined;
  return Effect.suspend(() =>
    loaded ? Effect.succeed(loaded) : Effect.promise(async () => loaded = await (loading ??= load()))
  );
}
