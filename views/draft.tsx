/**
 * A reply as it streams in. Finished blocks are sent once and only the last is sent again, so the cost grows
 * with the length of the answer and not with its square.
 */
import type { VNode } from "preact";
import type { Draft } from "../machines/timeline.ts";
import { lastBlockStart, Markdown } from "./markdown.tsx";
import { Partial } from "./partial.tsx";

/** How much of a draft a page has: as finished blocks, as a formatted last block, and as plain text after it. */
export interface DraftCursor {
  readonly draft: string;
  readonly settled: number;
  readonly formatted: number;
  readonly shown: number;
}

/** A last block longer than this is formatted again only when it has grown by a quarter. */
const SHORT_BLOCK = 1500;

export function wholeDraft(draft: Draft | undefined): { view: VNode; cursor: DraftCursor } {
  const text = draft?.text ?? "";
  const settled = lastBlockStart(text);
  const view = (
    <div id="draft" class="draft from-assistant" hidden={!text}>
      <div id="draft-settled">{settled > 0 && <Markdown text={text.slice(0, settled)} />}</div>
      <div id="draft-last">{text && <Markdown text={text.slice(settled)} />}</div>
    </div>
  );
  return {
    view,
    cursor: { draft: text && draft ? draft.id : "", settled, formatted: text.length, shown: text.length },
  };
}

export function draftUpdate(
  draft: Draft | undefined,
  had: DraftCursor,
): { view: VNode | null; cursor: DraftCursor } {
  if (!draft?.text || draft.id !== had.draft) {
    const { view, cursor } = wholeDraft(draft);
    return {
      view: cursor.draft === had.draft ? null : <Partial id="draft" swap="outerHTML">{view}</Partial>,
      cursor,
    };
  }

  const { text } = draft;
  if (text.length === had.shown) return { view: null, cursor: had };
  const last = had.formatted - had.settled;
  if (last > SHORT_BLOCK && text.length - had.formatted < last / 4) {
    const view = (
      <Partial id="draft-last" swap="beforeend">
        <span class="unformatted">{text.slice(had.shown)}</span>
      </Partial>
    );
    return { view, cursor: { ...had, shown: text.length } };
  }

  const settled = had.settled + lastBlockStart(text.slice(had.settled));
  const view = (
    <>
      {settled > had.settled && (
        <Partial id="draft-settled" swap="beforeend">
          <Markdown text={text.slice(had.settled, settled)} />
        </Partial>
      )}
      <Partial id="draft-last" swap="innerHTML">
        <Markdown text={text.slice(settled)} />
      </Partial>
    </>
  );
  return { view, cursor: { draft: draft.id, settled, formatted: text.length, shown: text.length } };
}
