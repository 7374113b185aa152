/** A clock that moves only when it is told to. */
import { type Clock, Duration, Effect } from "effect";

export class VirtualTime {
  now = Date.UTC(2030, 0, 7, 9);
  private readonly timers = new Set<{ readonly at: number; readonly ring: () => void }>();

  /** Once `isAlive` turns false, nothing that sleeps on this clock wakes again. */
  clock(isAlive: () => boolean): Clock.Clock {
    const nanos = (): bigint => BigInt(this.now) * 1_000_000n;
    return {
      currentTimeMillisUnsafe: () => this.now,
      currentTimeMillis: Effect.sync(() => this.now),
      currentTimeNanosUnsafe: nanos,
      currentTimeNanos: Effect.sync(nanos),
      monotonicTimeNanosUnsafe: nanos,
      monotonicTimeNanos: Effect.sync(nanos),
      sleep: (duration) =>
        Effect.callback((resume) => {
          const cancel = isAlive()
            ? this.after(Duration.toMillis(duration), () => resume(Effect.void))
            : () => {};
          return Effect.sync(cancel);
        }),
    };
  }

  after(ms: number, ring: () => void): () => void {
    const timer = { at: this.now + ms, ring };
    if (Number.isFinite(ms)) this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  forgetTimers(): void {
    this.timers.clear();
  }

  /** False when no timer is set. */
  advanceToNextTimer(): boolean {
    if (this.timers.size === 0) return false;
    this.advance(Math.min(...Array.from(this.timers, ({ at }) => at)) - this.now);
    return true;
  }

  advance(ms: number): void {
    this.now += Math.max(0, ms);
    for (const timer of [...this.timers].filter(({ at }) => at <= this.now)) {
      if (this.timers.delete(timer)) timer.ring();
    }
  }
}
