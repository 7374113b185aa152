/** Wakes actors when their commands fall due, and at start-up those that the last run left. It never polls. */
import { Clock, Effect, Latch, Layer } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import { agenda } from "../storage/actors.ts";
import { DISK_RETRY_MS, untilSaved } from "./until-saved.ts";
import { Writer } from "./writer.ts";

export const alarm: Layer.Layer<never, never, Writer | SqlClient> = Layer.effectDiscard(
  Effect.gen(function* () {
    const writer = yield* Writer;
    const clock = yield* Clock.Clock;
    const moved = Latch.makeUnsafe();
    let ringAt = 0;

    function ringBy(at: number): void {
      if (at >= ringAt) return;
      ringAt = at;
      moved.openUnsafe();
    }

    writer.listen({
      committed: (batch) => ringBy(batch.nextAt),
      failed: () => ringBy(clock.currentTimeMillisUnsafe() + DISK_RETRY_MS),
    });

    const sleepOrRing = Effect.gen(function* () {
      const now = clock.currentTimeMillisUnsafe();
      if (ringAt > now) {
        moved.closeUnsafe();
        return yield* Effect.timeoutOption(moved.await, ringAt - now);
      }
      ringAt = Infinity;
      const { due, nextAt } = yield* agenda(now);
      ringBy(nextAt);
      yield* untilSaved(writer.wake(due));
    });

    yield* sleepOrRing.pipe(
      Effect.catchDefect((defect) =>
        Effect.andThen(
          Effect.logError(defect),
          Effect.sync(() => ringBy(clock.currentTimeMillisUnsafe() + DISK_RETRY_MS)),
        )
      ),
      Effect.forever,
      Effect.forkScoped,
    );
  }),
);
