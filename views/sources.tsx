/** What work really read, wrote and sent, as its journal has it. */
import { FilePen, FileText, Globe, Search, Send } from "lucide-preact";
import type { VNode } from "preact";
import type { Source } from "../machines/tool.ts";
import { fileLink } from "./markdown.tsx";

const KINDS = {
  sent: { verb: "Sent to", Icon: Send },
  written: { verb: "Wrote", Icon: FilePen },
  file: { verb: "Read", Icon: FileText },
  page: { verb: "Read", Icon: Globe },
  search: { verb: "Searched", Icon: Search },
} as const;

export function Sources({ sources, shown }: { sources: readonly Source[]; shown: number }): VNode {
  const order = Object.keys(KINDS);
  const lines = sources.toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind))
    .map((source) => <SourceLine key={source.address} source={source} />);
  if (lines.length === 0) return <p class="sources">No files or pages were opened for this.</p>;
  return (
    <div class="sources">
      <ul aria-label="What was read, written and sent">{lines.slice(0, shown)}</ul>
      {lines.length > shown && (
        <details>
          <summary>{lines.length - shown} more</summary>
          <ul>{lines.slice(shown)}</ul>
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
        {kind === "sent" && `${address} (${title})`}
        {kind === "search" && `${address} for “${title}”`}
        {kind === "page" && <a href={address} target="_blank" rel="noreferrer">{title || address}</a>}
        {(kind === "file" || kind === "written") && <a href={fileLink(address)}>{address}</a>}
      </span>
    </li>
  );
}
