/** A ruled list of things to open. */
import type { VNode } from "preact";
import { Time } from "./time.tsx";

export interface Line {
  readonly href: string;
  readonly title: string;
  readonly note?: string;
  readonly at: string;
}

export function Lines({ lines, serif }: { lines: readonly Line[]; serif?: boolean }): VNode {
  return (
    <ul class={serif ? "lines serif" : "lines"}>
      {lines.map(({ href, title, note, at }) => (
        <li key={href}>
          <a href={href}>
            <span class="line-title">{title}</span>
            {note && <span class="badge">{note}</span>}
            <Time at={at} />
          </a>
        </li>
      ))}
    </ul>
  );
}
