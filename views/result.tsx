/** A task's result, set as a page, with what the task really read and wrote beneath it. */
import { Download } from "lucide-preact";
import type { VNode } from "preact";
import type { Message } from "../machines/timeline.ts";
import { Feedback } from "./form.tsx";
import { Markdown } from "./markdown.tsx";
import { Sources } from "./sources.tsx";
import { Time } from "./time.tsx";

export function ResultSheet(
  { message, result }: { message: Message; result: NonNullable<Message["result"]> },
): VNode {
  const heading = /^#{1,2} +(.+)\n/.exec(message.text);
  const repeatsTitle = heading?.[1]?.trim().toLowerCase() === result.title.toLowerCase();
  return (
    <article id={result.id} class="result">
      <p class="eyebrow">
        {result.missing.length > 0 ? "Partial result" : "Result"} · <Time at={message.at} />
      </p>
      <h2>{result.title}</h2>
      {result.missing.map((gap) => <Feedback key={gap}>{gap}</Feedback>)}
      <Markdown text={repeatsTitle ? message.text.slice(heading?.[0].length) : message.text} />
      <footer>
        <Sources sources={result.sources} shown={6} />
        <a class="button quiet" href={`/api/results/${result.id}/download`} download>
          <Download size={18} />Download
        </a>
      </footer>
    </article>
  );
}
