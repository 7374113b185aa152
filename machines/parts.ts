/** Which of a task's delegated parts are still missing. */
import type { Report } from "./brief.ts";
import type { Stamped } from "./events.ts";

/** A part is made good by one of the same title that was briefed after it failed, or by being dropped. */
export function missingParts(events: readonly Stamped[]): Report[] {
  const missing = new Map<string, Report>();
  const redoes = new Map<string, string[]>();
  for (const event of events) {
    if (event.type === "tool.finished") {
      missing.delete(event.dropped ?? "");
      for (const { id, brief } of event.children ?? []) {
        redoes.set(
          id,
          [...missing.values()].filter(({ title }) => title === brief.title).map(({ child }) => child),
        );
      }
    }
    if (event.type !== "child.settled" || event.report.outcome === "dropped") continue;
    for (const earlier of redoes.get(event.report.child) ?? []) missing.delete(earlier);
    if (event.report.outcome !== "done") missing.set(event.report.child, event.report);
  }
  return [...missing.values()];
}
