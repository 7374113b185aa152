/** Wires a whole Vak together. */
import { Effect, Layer, Logger, References } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import { answerKeptMessages } from "../actors/operations/conversations.ts";
import { type Overrides, Preferences, preferences } from "../actors/preferences.ts";
import { runtime, type Services } from "../actors/services.ts";
import type { Models } from "../connectors/models/models.ts";
import type { Refusal } from "../machines/refusal.ts";
import { database } from "../storage/database.ts";
import { type Home, type HomeError, lockedHome } from "../storage/home.ts";

export function vakLayer(
  storage: Layer.Layer<Home | SqlClient, HomeError>,
  overrides: Overrides,
  models: Layer.Layer<Models>,
): Layer.Layer<Services, HomeError | Refusal> {
  const keptMessages = Preferences.use(({ owner }) => answerKeptMessages(owner)).pipe(
    Effect.catch(({ message }) => Effect.logWarning(message)),
  );
  return Layer.effectDiscard(keptMessages).pipe(
    Layer.provideMerge(runtime),
    Layer.provideMerge(Layer.merge(preferences(overrides), models)),
    Layer.provideMerge(storage),
    Layer.provideMerge(Layer.succeed(References.TracerEnabled, false)),
    Layer.provideMerge(Layer.succeed(Logger.LogToStderr, true)),
  );
}

export function storedIn(home: string): Layer.Layer<Home | SqlClient, HomeError> {
  return Layer.provideMerge(database, lockedHome(home));
}
