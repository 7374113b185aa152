/** Typed budgets: whether the worst case of a model call fits what is left, and how long its answer may be. */
import * as z from "zod";

export const Amount = z.object({ tokens: z.number().min(0), usd: z.number().min(0) });
export type Amount = z.infer<typeof Amount>;

export const TimedAmount = Amount.extend({ seconds: z.number().min(0) });
export type TimedAmount = z.infer<typeof TimedAmount>;

export const Limits = z.object({ task: TimedAmount, day: Amount });
export type Limits = z.infer<typeof Limits>;

/** Tokens bind a model without a price. Cached input counts in full, which is why there are so many. */
export const DEFAULT_LIMITS: Limits = {
  task: { tokens: 5_000_000, usd: 5, seconds: 3600 },
  day: { tokens: 25_000_000, usd: 20 },
};

export const NOTHING: TimedAmount = { tokens: 0, usd: 0, seconds: 0 };

export const Unit = z.enum(["tokens", "usd", "seconds"]);
export type Unit = z.infer<typeof Unit>;

/** Why work is held, and what the person is offered. */
export const Hold = z.object({
  scope: z.enum(["task", "day"]),
  unit: Unit,
  used: z.number(),
  limit: z.number(),
  raiseBy: z.number(),
  /** When the day ends, and its limit with it. */
  until: z.number().optional(),
});
export type Hold = z.infer<typeof Hold>;

/** One budget as it stands. */
export interface Pot {
  readonly scope: Hold["scope"];
  /** As set in Settings. A day has no limit on time. */
  readonly base: Amount & { readonly seconds?: number };
  readonly raised: Amount & { readonly seconds?: number };
  readonly used: Amount & { readonly seconds?: number };
  readonly until?: number;
}

export interface Need {
  readonly input: number;
  readonly minOutput: number;
  readonly maxOutput: number;
  /** US dollars a million tokens. */
  readonly price: { readonly input: number; readonly output: number };
}

export interface Quote {
  readonly maxOutput: number;
  /** The worst case. */
  readonly reserve: Amount;
}

/** Counts only what is recorded. Other calls' reservations can delay a call, but never shrink or refuse it. */
export function quote(pots: readonly Pot[], need: Need): Quote | Hold {
  const least = { ...costOf(need, need.minOutput), seconds: Number.MIN_VALUE };
  let { maxOutput } = need;
  for (const pot of pots) {
    const unit = Unit.options.find((unit) => least[unit] > 0 && least[unit] > left(pot, unit));
    if (unit) return holdOn(pot, unit, { ...costOf(need, need.maxOutput), seconds: 60 }[unit]);
    const affordable = (left(pot, "usd") * 1e6 - need.input * need.price.input) / need.price.output;
    maxOutput = Math.floor(
      Math.min(maxOutput, left(pot, "tokens") - need.input, need.price.output ? affordable : Infinity),
    );
  }
  return { maxOutput, reserve: costOf(need, maxOutput) };
}

/** The limit that kept an answer from having its full length. */
export function shortfall(pots: readonly Pot[], need: Need): Hold | undefined {
  const full = quote(pots, { ...need, minOutput: need.maxOutput });
  return "scope" in full ? full : undefined;
}

export function limitOf({ base, raised }: Pot, unit: Unit): number {
  return (base[unit] ?? Infinity) + (raised[unit] ?? 0);
}

export function left(pot: Pot, unit: Unit): number {
  return limitOf(pot, unit) - (pot.used[unit] ?? 0);
}

export function costOf({ input, price }: Pick<Need, "input" | "price">, output: number): Amount {
  return { tokens: input + output, usd: (input * price.input + output * price.output) / 1e6 };
}

export function sumOf(amounts: Iterable<TimedAmount>): TimedAmount {
  const sum = { ...NOTHING };
  for (const amount of amounts) for (const unit of Unit.options) sum[unit] += amount[unit];
  return sum;
}

export function inWords(amount: number, unit: Unit): string {
  if (unit === "usd") return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
  if (unit === "tokens") return `${Math.round(amount).toLocaleString("en")} tokens`;
  return amount < 120 ? `${Math.round(amount)} s` : `${Math.round(amount / 60)} min`;
}

/** The offer is the same allowance again, or more if the next call would not fit in that. */
function holdOn(pot: Pot, unit: Unit, worstCase: number): Hold {
  const raiseBy = Math.max(pot.base[unit] ?? 0, worstCase - left(pot, unit));
  return {
    scope: pot.scope,
    unit,
    used: pot.used[unit] ?? 0,
    limit: limitOf(pot, unit),
    raiseBy,
    until: pot.until,
  };
}
