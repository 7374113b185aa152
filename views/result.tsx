/** A task's result, set as a page, with what the task really read and wrote beneath it. */
import { Download } from "lucide-preact";
import type { VNode } from "preact";
import type { Task } from "../machines/task.ts";
import type { Message } from "../machines/timeline.ts";
import { Change } from "./change.tsx";
import { Feedback } from "./form.tsx";
import { Markdown } from "./markdown.tsx";
import { Parts } from "./parts.tsx";
import { ResultActions, resultAnchor, Version } from "./result-standing.tsx";
import { Sources } from "./sources.tsx";
import { Time } from "./time.tsx";

export interface ResultSheetProps {
  readonly message: Message;
  readonly result: NonNullable<Message["result"]>;
  /** Absent when its data cannot be read. */
  readonly task: Task | undefined;
}

export function ResultSheet({ message, result, task }: ResultSheetProps): VNode {
  const { revision, change, parts, sources } = result;
  const anchor = resultAnchor(result);
  const heading = /^#{1,2} +(.+)\n/.exec(message.text);
  const repeatsTitle = heading?.[1]?.trim().toLowerCase() === result.title.toLowerCase();
  return (
    <article id={anchor} class="result">
      <header>
        <p class="eyebrow">
          {result.missing.length > 0 ? "Partial result" : "Result"} · <Time at={message.at} />
        </p>
        <p id={`${anchor}-version`} class="version">{task && <Version task={task} revision={revision} />}</p>
      </header>
      <h2>{result.title}</h2>
      {result.missing.map((gap) => <Feedback key={gap}>{gap}</Feedback>)}
      <Markdown text={repeatsTitle ? message.text.slice(heading?.[0].length) : message.text} />
      {change && <Change change={change} />}
      {parts.length > 0 && <Parts parts={parts} />}
      <footer>
        {(sources.length > 0 || !change) && <Sources sources={sources} shown={6} />}
        <div class="result-actions">
          <div id={`${anchor}-actions`}>{task && <ResultActions task={task} revision={revision} />}</div>
          <a class="button quiet" href={`/api/results/${result.id}/download?revision=${revision}`} download>
            <Download size={18} />
            {change ? "Download patch" : "Download"}
          </a>
        </div>
      </footer>
    </article>
  );
}
