/** How events other than replies and tool results read to the model. */
import type { EventOf, Said, Stamped } from "./events.ts";
import type { Assignment } from "./tool.ts";

/** The text of an event as the model gets it, and as `read_more` pages it. */
export function noteText(event: Stamped): string | undefined {
  switch (event.type) {
    case "message.received":
      return saidText(event);
    case "task.requested":
      return [
        ...event.earlier.length > 0 ? [tagged("earlier", event.earlier.map(saidText).join("\n\n"))] : [],
        tagged("request", event.said.map(saidText).join("\n\n")),
        tagged("assignment", assignmentText(event.assignment)),
      ].join("\n\n");
    case "task.delivered": {
      const { title, markdown, missing } = event.result;
      const ending = missing.length > 0 ? `ended in part. ${missing.join(" ")}` : "is complete.";
      return tagged(
        "note",
        `The task "${title}" ${ending} The person has been shown its result:\n\n${markdown}`,
      );
    }
    case "task.failed":
      return tagged("note", `The task "${event.title}" failed, and the person was told: ${event.message}`);
    case "stop.requested": {
      const draft = event.draft ? ` You had written:\n\n${event.draft}` : "";
      return tagged(
        "note",
        `The person stopped the reply you were writing. Leave it, and answer only what they wrote after it began.${draft}`,
      );
    }
    default:
      return undefined;
  }
}

/** The time and the ongoing work, which go before a person's words and never into the system prompt. */
export function surroundingsNote(
  event: EventOf<"message.received" | "task.requested">,
  tellsTime: boolean,
): string | undefined {
  const ongoing = event.type === "message.received" ? event.ongoing : [];
  const lines = [
    ...tellsTime ? [`It is ${clockIn(event.zone).format(event.at)} (${event.zone}).`] : [],
    ...ongoing.map(({ title, status }) => `Task "${title}": ${status}`),
  ];
  return lines.length > 0 ? tagged("note", lines.join("\n")) : undefined;
}

export const NO_RESULT =
  "No result: this call was stopped or withdrawn before it finished. Only the buttons on its " +
  "card approve a call; words in a message do not.";

export const UNKNOWN_EFFECT = "Unknown effect: this call started, and nothing shows whether it went through.";

export function decisionResult(
  { verdict, text = "" }: EventOf<"call.decided">,
): { text: string; failed: boolean; standing?: true } {
  switch (verdict) {
    case "answered":
      return { text, failed: false, standing: true };
    case "happened":
      return {
        text: "Its answer was lost, but the person confirms that it went through. Do not repeat it.",
        failed: false,
      };
    case "denied":
      return {
        text: "Rejected: the person declined this, so nothing happened. Do not try it another way.",
        failed: true,
      };
    case "skipped":
      return { text: "Rejected: the person says that it did not go through, and to leave it.", failed: true };
    default:
      return { text: NO_RESULT, failed: true };
  }
}

export function tagged(tag: string, text: string): string {
  return `<${tag}>\n${text}\n</${tag}>`;
}

function saidText({ text, attachments }: Said): string {
  const files = attachments.map(({ path, preview }) =>
    tagged("attachment", `Saved as ${path}\n\n${preview}`)
  );
  return [text, ...files].filter(Boolean).join("\n\n");
}

function assignmentText({ title, instruction, deliverables, sources, criteria }: Assignment): string {
  const lists = Object.entries({ Deliverables: deliverables, Sources: sources, Criteria: criteria })
    .flatMap(([heading, items]) => items?.length ? [`${heading}:\n- ${items.join("\n- ")}`] : []);
  return [title, instruction, ...lists].join("\n\n");
}

const clocks = new Map<string, Intl.DateTimeFormat>();

function clockIn(timeZone: string): Intl.DateTimeFormat {
  const clock = clocks.get(timeZone) ??
    new Intl.DateTimeFormat("en-GB", { timeZone, dateStyle: "full", timeStyle: "short" });
  clocks.set(timeZone, clock);
  return clock;
}
