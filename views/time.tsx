/** Times, in the person's zone. */
import type { VNode } from "preact";
import { useSurroundings } from "./render.tsx";

const STYLES = {
  date: { day: "numeric", month: "short", year: "numeric" },
  minute: { hour: "2-digit", minute: "2-digit" },
  second: { hour: "2-digit", minute: "2-digit", second: "2-digit" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

const formats = new Map<string, Intl.DateTimeFormat>();

/** The time of day for today, and the date for any other. */
export function Time(
  { at, exact, withClock = exact }: { at: string; exact?: boolean; withClock?: boolean },
): VNode {
  const { zone, now } = useSurroundings();
  const time = Date.parse(at);
  const date = format("date", zone, time);
  const clock = format(exact ? "second" : "minute", zone, time);
  const text = date === format("date", zone, now) ? clock : withClock ? `${date}, ${clock}` : date;
  return <time datetime={at}>{text}</time>;
}

function format(style: keyof typeof STYLES, timeZone: string, time: number): string {
  const key = `${style} ${timeZone}`;
  const formatter = formats.get(key) ?? new Intl.DateTimeFormat("en-GB", { ...STYLES[style], timeZone });
  formats.set(key, formatter);
  return formatter.format(time);
}
