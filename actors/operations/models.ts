/** Connecting models and ordering them. */
import { Effect } from "effect";
import { listModels, listProviders, probeServer } from "../../connectors/models/catalogue.ts";
import { Models } from "../../connectors/models/models.ts";
import type { Access } from "../../machines/actor.ts";
import { COMPATIBLE, type ModelRef } from "../../machines/model.ts";
import { invalid, type Refusal } from "../../machines/refusal.ts";
import { modelKeyName } from "../../machines/settings.ts";
import { profileOf } from "../preferences.ts";
import { changeSettings } from "./settings.ts";

export const providerChoices = Effect.promise(listProviders);

export function modelChoices(provider: string): Effect.Effect<readonly { id: string; name: string }[]> {
  return provider === COMPATIBLE ? Effect.succeed([]) : Effect.promise(() => listModels(provider));
}

/** Makes one small real request. Returns the model with the blanks filled in. */
export const testModel = Effect.fnUntraced(
  function* (access: Access, given: ModelRef, key: string | undefined) {
    const { secrets } = yield* profileOf(access);
    const ref = yield* complete(given, key ?? secrets[modelKeyName(given)]);
    yield* (yield* Models).call({
      ref,
      key: key ?? secrets[modelKeyName(ref)],
      session: "test",
      system: "This is a connection test.",
      tools: [],
      messages: [{ role: "user", text: "Reply with the word OK." }],
      maxOutput: 256,
      onText: () => {},
    }).pipe(
      Effect.mapError(({ message }) => invalid(message)),
      Effect.timeoutOrElse({
        duration: "50 seconds",
        orElse: () =>
          invalid(`${ref.model} did not answer in 50 seconds. If it is still loading, try again shortly.`),
      }),
    );
    return ref;
  },
);

/** Makes the model the first choice or the last fallback. Without a key, the stored one stays. */
export const placeModel = Effect.fnUntraced(
  function* (access: Access, ref: ModelRef, place: "first" | "last", key?: string) {
    const others = yield* savedModelsBut(access, ref);
    if (others.length >= 8) return yield* invalid("Vak keeps up to eight models. Remove one first.");
    const models = place === "first" ? [ref, ...others] : [...others, ref];
    return yield* changeSettings(access, { models }, key ? { [modelKeyName(ref)]: key } : {});
  },
);

/** Forgets the key too, unless another model uses it. */
export const removeModel = Effect.fnUntraced(function* (access: Access, ref: ModelRef) {
  const models = yield* savedModelsBut(access, ref);
  const inUse = models.some((other) => modelKeyName(other) === modelKeyName(ref));
  return yield* changeSettings(access, { models }, inUse ? {} : { [modelKeyName(ref)]: undefined });
});

const savedModelsBut = Effect.fnUntraced(function* (access: Access, ref: ModelRef) {
  const { saved: { models = [] } } = yield* profileOf(access);
  return models.filter((other) => modelKeyName(other) !== modelKeyName(ref) || other.model !== ref.model);
});

/** A provider's default model and a server's only one need no name, and a server may tell its window. */
const complete = Effect.fnUntraced(
  function* (ref: ModelRef, key: string | undefined): Effect.fn.Return<ModelRef, Refusal> {
    if (ref.provider !== COMPATIBLE) {
      const model = ref.model || (yield* modelChoices(ref.provider))[0]?.id;
      return model ? { ...ref, model } : yield* invalid("Enter the name of the model to use.");
    }
    const { url, models, window } = yield* Effect.mapError(
      probeServer(ref.url ?? "", key),
      ({ message }) => invalid(message),
    );
    const model = ref.model || (models.length === 1 ? models[0] : undefined);
    if (model) return { ...ref, url, model, window: ref.window ?? window };
    const offered = models.length > 0 ? ` This server has: ${models.slice(0, 20).join(", ")}.` : "";
    return yield* invalid(`Enter the name of the model to use.${offered}`);
  },
);
