/** How each helper's part ended, with the check that Vak itself ran on it. */
import { CircleAlert, CircleCheck, CircleStop } from "lucide-preact";
import type { VNode } from "preact";
import type { CheckRun } from "../machines/brief.ts";
import type { Result } from "../machines/result.ts";

const OUTCOMES = {
  done: { words: "done", status: "shown", Icon: CircleCheck },
  failed: { words: "failed", status: "missing", Icon: CircleAlert },
  stopped: { words: "stopped", status: "unchecked", Icon: CircleStop },
  dropped: { words: "no longer needed", status: "unchecked", Icon: CircleStop },
} as const;

export function Parts({ parts }: { parts: Result["parts"] }): VNode {
  return (
    <section class="parts">
      <h3 class="eyebrow">Helpers</h3>
      <ul class="checks">
        {parts.map(({ child, title, outcome, problems, check }) => {
          const { words, status, Icon } = OUTCOMES[outcome];
          // A failed check has a line of its own.
          const others = problems.filter((problem) => !check || !problem.endsWith(`: ${check.command}`));
          return (
            <li key={child} data-status={status}>
              <Icon size={18} />
              <div>
                <a href={`/details/${child}`}>{title}</a> <span class="badge">{words}</span>
                {outcome === "failed" && others.map((problem) => <small key={problem}>{problem}</small>)}
                {check && <CheckOutput check={check} />}
              </div>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

export function CheckOutput({ check: { command, ok, output } }: { check: CheckRun }): VNode {
  return (
    <details class="fold">
      <summary>
        <span>
          Vak ran <code>{command}</code> and it {ok ? "passed" : "failed"}
        </span>
      </summary>
      <pre tabIndex={0}>{output || "It printed nothing."}</pre>
    </details>
  );
}
