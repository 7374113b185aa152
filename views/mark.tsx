/** Vak's mark and companion: a drop of speech with a sprout that makes a V. */
import type { VNode } from "preact";

export type Mood = "plain" | "welcome" | "calm" | "neutral";

const MOUTHS: Record<Mood, string | undefined> = {
  plain: undefined,
  welcome: "M29 47q4.5 4.2 9 0",
  calm: "M30.5 47.5q3 2 6 0",
  neutral: "M30.5 48h6",
};

export function Mark({ size, mood = "plain" }: { size: number; mood?: Mood }): VNode {
  const mouth = MOUTHS[mood];
  return (
    <svg class={`mark mark-${mood}`} width={size} height={size} viewBox="0 0 64 64" aria-hidden="true">
      <g class="mark-sprout">
        <path d="M32.5 22C24 21 18.5 14.5 18 6c8.5.5 14.5 6.5 14.5 16Z" />
        <path d="M33 22c-.5-11 6-18.5 16-20 .5 10.5-5.5 18.5-16 20Z" />
      </g>
      <path
        class="mark-body"
        d="M33 20c14 0 24 8.5 24 20.5S47.5 61 33 61H9.5c-1.8 0-2.6-2-1.4-3.3l3.8-4.4C10 49.8 9 45.5 9 40.5 9 28.5 19 20 33 20Z"
      />
      <g class="mark-eyes">
        <ellipse cx="25.5" cy="39" rx="2.6" ry="3.4" />
        <ellipse cx="41.5" cy="39" rx="2.6" ry="3.4" />
      </g>
      {mouth && <path class="mark-mouth" d={mouth} />}
    </svg>
  );
}
