/** A long tool result is stored whole in a blob. Its event holds the start, and `read_more` pages the rest. */
import { Effect } from "effect";
import { type Content, Rejected } from "../../connectors/tools/tool.ts";
import type { Actor } from "../../machines/actor.ts";
import type { Answer, Whole } from "../../machines/events.ts";
import { noteText } from "../../machines/notes.ts";
import { putBlob, readBlob } from "../../storage/blobs.ts";
import { readEvents } from "../../storage/journal.ts";
import type { Services } from "../services.ts";
import { untilSaved } from "../until-saved.ts";

export type Finished = Omit<Extract<Answer, { type: "tool.finished" }>, "type" | "call">;

const INLINE_CHARACTERS = 32_000;

export const keepContent = Effect.fnUntraced(
  function* (
    { access }: Actor,
    { text, image, source }: Content,
  ): Effect.fn.Return<Finished, never, Services> {
    const stored = image &&
      { mediaType: image.mediaType, blob: yield* untilSaved(putBlob(access, image.bytes)) };
    if (text.length <= INLINE_CHARACTERS) return { text: text || "(empty)", image: stored, source };
    const blob = yield* untilSaved(putBlob(access, text));
    return { ...part(text, { blob, length: text.length, from: 0 }), image: stored, source };
  },
);

export const readOn = Effect.fnUntraced(function* (
  actor: Actor,
  { entry, offset }: { entry: number; offset: number },
): Effect.fn.Return<Finished, Rejected, Services> {
  const [event] = yield* readEvents(actor, { after: entry - 1, upTo: entry });
  const whole = event?.type === "tool.finished" ? event.whole : undefined;
  const text = whole ? (yield* readBlob(actor.access, whole.blob)).toString() : event &&
    (event.type === "tool.finished" || event.type === "question.answered" ? event.text : noteText(event));

  if (text === undefined) {
    return yield* new Rejected({
      message: `Entry ${entry} has no text. Use the entry named where a text was cut.`,
    });
  }
  if (offset >= text.length) {
    return yield* new Rejected({
      message: `Entry ${entry} ends at ${text.length}, so there is no more to read.`,
    });
  }
  return whole
    ? part(text, { ...whole, from: offset })
    : yield* keepContent(actor, { text: text.slice(offset) });
});

function part(text: string, whole: Whole): Finished {
  return {
    text: text.slice(whole.from, whole.from + INLINE_CHARACTERS).replace(/[\uD800-\uDBFF]$/, ""),
    whole,
  };
}
