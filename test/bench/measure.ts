/** Small tools for timing, and the shape of a report. */

export interface Row {
  readonly measure: string;
  readonly value: number | undefined;
  readonly unit: string;
  /** The target on the reference machine. It is a ceiling unless `atLeast` is set. */
  readonly target?: number;
  readonly atLeast?: boolean;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function repeat<A>(times: number, work: () => Promise<A>): Promise<A[]> {
  const results = [];
  while (results.length < times) results.push(await work());
  return results;
}

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export function printTable(title: string, rows: readonly Row[]): void {
  console.log(`\n${title}`);
  for (const { measure, value, unit, target, atLeast } of rows) {
    const figure = value === undefined
      ? "not measured"
      : `${Number(value.toPrecision(3)).toLocaleString("en")} ${unit}`;
    const met = value !== undefined && target !== undefined && (atLeast ? value >= target : value <= target);
    const verdict = target === undefined || value === undefined
      ? ""
      : `${met ? "meets" : "MISSES"} ${target.toLocaleString("en")}`;
    console.log(`  ${measure.padEnd(52)}${figure.padStart(18)}   ${verdict}`);
  }
}
