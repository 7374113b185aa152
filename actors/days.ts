/** Days as budgets count them: in the person's time zone. */
import { Effect } from "effect";
import { type Amount, NOTHING } from "../machines/budget.ts";
import { usageOf } from "../machines/spend.ts";
import type { JournalEntry } from "../storage/commit.ts";
import type { DayAccount } from "../storage/spend.ts";
import { profileOf } from "./preferences.ts";

export interface Day {
  readonly date: string;
  readonly start: number;
  readonly end: number;
}

const latest = new Map<string, Day>();

export function dayOf(at: number, zone: string): Day {
  const known = latest.get(zone);
  if (known && known.start <= at && at < known.end) return known;
  const start = Temporal.Instant.fromEpochMilliseconds(at).toZonedDateTimeISO(zone).startOfDay();
  const end = start.add({ days: 1 }).startOfDay();
  const day = {
    date: start.toPlainDate().toString(),
    start: start.epochMilliseconds,
    end: end.epochMilliseconds,
  };
  latest.set(zone, day);
  return day;
}

/** What a batch of events adds to today, for each workspace. */
export const chargesOf = Effect.fnUntraced(function* (entries: readonly JournalEntry[], now: number) {
  const charges = new Map<string, DayAccount>();
  for (const { actor: { access }, event } of entries) {
    const usage = usageOf(event);
    const raise = event.type === "budget.raised" && event.scope === "day"
      ? { [event.unit]: event.by }
      : undefined;
    if (!usage && !raise) continue;
    const { used, raised, day } = charges.get(access.workspace) ??
      { used: NOTHING, raised: NOTHING, day: dayOf(now, (yield* profileOf(access)).settings.timezone).date };
    charges.set(access.workspace, {
      access,
      day,
      used: usage ? plus(used, { tokens: usage.input + usage.output, usd: usage.usd }) : used,
      raised: raise ? plus(raised, raise) : raised,
    });
  }
  return [...charges.values()];
});

function plus(sum: Amount, { tokens = 0, usd = 0 }: Partial<Amount>): Amount {
  return { tokens: Math.ceil(sum.tokens + tokens), usd: sum.usd + usd };
}
