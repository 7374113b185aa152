/** What was asked for, in Details: the person's words and corrections, or a helper's brief. */
import type { VNode } from "preact";
import type { Brief } from "../machines/brief.ts";
import type { Details } from "../machines/details.ts";

interface Fact {
  readonly name: string;
  readonly lines: readonly string[];
  /** The person's own words. */
  readonly quoted?: boolean;
}

export function Request({ details }: { details: Details }): VNode {
  const facts: Fact[] = [
    ...details.brief ? briefed(details.brief) : asked(details),
    { name: "Model", lines: details.model ? [details.model] : [] },
  ];
  return (
    <dl id="request" class="facts">
      {facts.filter(({ lines }) => lines.length > 0).map(({ name, lines, quoted }) => (
        <>
          <dt>{name}</dt>
          <dd>{lines.map((line) => <p key={line} class={quoted ? "quoted" : undefined}>{line}</p>)}</dd>
        </>
      ))}
    </dl>
  );
}

function asked({ order, title, corrections, terms }: Details): Fact[] {
  const said = order?.said.map(({ text, attachments }) =>
    [text, ...attachments.map(({ name }) => `(${name})`)].join("\n")
  );
  return [
    { name: "You asked", lines: said ?? [title], quoted: true },
    { name: "Corrections", lines: corrections.filter(Boolean), quoted: true },
    { name: "Vak's brief", lines: order ? [order.assignment.instruction] : [] },
    { name: "Should meet", lines: terms.criteria },
    { name: "May use", lines: order?.assignment.sources ?? [] },
  ];
}

function briefed({ goal, context, sources, output, paths, check }: Brief): Fact[] {
  return [
    { name: "Goal", lines: [goal] },
    { name: "Background", lines: [context] },
    { name: "Reads first", lines: sources },
    { name: "Hands back", lines: [output] },
    { name: "May write", lines: paths.length > 0 ? paths : ["No files"] },
    { name: "Must pass", lines: check ? [check] : [] },
  ];
}
