import { Effect, Schedule } from "effect";
import type { Refusal } from "../machines/refusal.ts";

/** How long work waits before it tries a full disk again. */
export const DISK_RETRY_MS = 1000;

/** Work that is under way keeps what it has while the disk is full, and goes on when there is room. */
export function untilSaved<A, R>(save: Effect.Effect<A, Refusal, R>): Effect.Effect<A, never, R> {
  return Effect.catch(save, (first) =>
    Effect.logWarning(first.message).pipe(
      Effect.andThen(Effect.retry(save, {
        while: ({ reason }) => reason === "unsaved",
        schedule: Schedule.spaced(DISK_RETRY_MS),
      })),
      Effect.orDie,
    ));
}
