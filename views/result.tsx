/** A task's result, set as a page, with what the task really read and wrote beneath it. */
import { Download, FilePen, FileText, Globe, Search } from "lucide-preact";
import type { VNode } from "preact";
import type { Message } from "../machines/timeline.ts";
import type { Source } from "../machines/tool.ts";
import { Feedback } from "./form.tsx";
import { fileLink, Markdown } from "./markdown.tsx";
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
        <Sources sources={result.sources} />
        <a class="button quiet" href={`/api/results/${result.id}/download`} download>
          <Download size={18} />Download
        </a>
      </footer>
    </article>
  );
}

const KINDS = {
  written: { verb: "Wrote", Icon: FilePen },
  file: { verb: "Read", Icon: FileText },
  page: { verb: "Read", Icon: Globe },
  search: { verb: "Searched", Icon: Search },
} as const;

const SOURCES_SHOWN = 6;

function Sources({ sources }: { sources: readonly Source[] }): VNode {
  const order = Object.keys(KINDS);
  const lines = sources.toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind))
    .map((source) => <SourceLine key={source.address} source={source} />);
  if (lines.length === 0) return <p class="sources">No files or pages were opened for this.</p>;
  return (
    <div class="sources">
      <ul aria-label="What was read and written">{lines.slice(0, SOURCES_SHOWN)}</ul>
      {lines.length > SOURCES_SHOWN && (
        <details>
          <summary>{lines.length - SOURCES_SHOWN} more</summary>
          <ul>{lines.slice(SOURCES_SHOWN)}</ul>
        </details>
      )}
    </div>
  );
}

function SourceLine({ source: { kind, address, title } }: { source: Source }): VNode {
  const { verb, Icon } = KINDS[kind];
  return (
    <li>
      <Icon size={16} />
      <span>
        {`${verb} `}
        {kind === "search" && `${address} for “${title}”`}
        {kind === "page" && <a href={address} target="_blank" rel="noreferrer">{title || address}</a>}
        {(kind === "file" || kind === "written") && <a href={fileLink(address)}>{address}</a>}
      </span>
    </li>
  );
}
