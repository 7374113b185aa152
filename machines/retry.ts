/** What to do after a failed model call. This is the only place that retries one. */
import type { AgentContext } from "./context.ts";
import type { EventOf } from "./events.ts";

const TRIES_BEFORE_FALLBACK = 2;
const LONGEST_BACKOFF_MS = 5 * 60_000;
const LONGEST_WAIT_MS = 6 * 3_600_000;
const SMALLEST_CEILING = 1500;

/** The next try, or nothing when only the person can help. `tries` is the patience on the last rung. */
export function nextTry(
  context: AgentContext,
  { failure, sent, at }: EventOf<"model.failed">,
  tries: number,
): Partial<AgentContext> | undefined {
  if (failure.kind === "refused") return undefined;
  const after = (ms: number): AgentContext["retry"] => ({ at: at + ms, cause: failure.message });
  const canFallBack = context.rung + 1 < context.ladder.length;

  if (failure.kind === "overflow" && sent !== undefined) {
    const ceiling = Math.floor(Math.min(sent, context.ceiling ?? sent) * 0.8);
    if (ceiling >= SMALLEST_CEILING) return { ceiling, retry: after(0) };
  }
  if (failure.kind === "blind" && !context.blind) return { blind: true, retry: after(0) };
  if (failure.kind === "busy" && context.attempt < (canFallBack ? TRIES_BEFORE_FALLBACK : tries)) {
    const wait = failure.retryAfterMs ?? Math.min(500 * 2 ** (context.attempt - 1), LONGEST_BACKOFF_MS);
    if (wait <= (canFallBack ? LONGEST_BACKOFF_MS : LONGEST_WAIT_MS)) {
      return { attempt: context.attempt + 1, retry: after(wait) };
    }
  }
  return canFallBack
    ? { rung: context.rung + 1, attempt: 1, ceiling: null, blind: false, retry: after(0) }
    : undefined;
}
