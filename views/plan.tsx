/** A task's plan in Details: its helpers, what each waits for, and what each reported. */
import type { VNode } from "preact";
import type { Report } from "../machines/brief.ts";
import type { Task } from "../machines/task.ts";
import { Helper } from "./helpers.tsx";
import { CheckOutput } from "./parts.tsx";

export function Plan({ helpers, reports }: { helpers: readonly Task[]; reports: readonly Report[] }): VNode {
  return (
    <section id="plan">
      <h2 class="eyebrow">Plan</h2>
      <ol>
        {helpers.map((helper) => {
          const report = reports.findLast(({ child }) => child === helper.id);
          return (
            <Helper key={helper.id} helper={helper} siblings={helpers}>
              {report?.outcome === "dropped" && <small>Its part was no longer needed.</small>}
              {report?.check && <CheckOutput check={report.check} />}
              {report?.text && (
                <details class="fold">
                  <summary>What it reported, in its own words</summary>
                  <blockquote>{report.text}</blockquote>
                </details>
              )}
            </Helper>
          );
        })}
      </ol>
    </section>
  );
}
