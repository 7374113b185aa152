/** A long tool result is stored whole in a blob. Its event holds the start, and `read_more` pages the rest. */
import { Effect } from "effect";
import { type Content, Rejected } from "../../connectors/tools/tool.ts";
import type { Actor } from "../../machines/actor.ts";
import { wordsAsked } from "../../machines/addresses.ts";
import type { Outcome, Whole } from "../../machines/events.ts";
import { noteText } from "../../machines/notes.ts";
import { putBlob, readBlob } from "../../storage/blobs.ts";
import { readEvents } from "../../storage/journal.ts";
import type { Services } from "../services.ts";
import { untilSaved } from "../until-saved.ts";

const INLINE_CHARACTERS = 32_000;

export const keepContent = Effect.fnUntraced(
  function* (
    { access }: Actor,
    { text, image, sources, failed }: Content,
  ): Effect.fn.Return<Outcome, never, Services> {
    const rest = {
      sources,
      failed,
      image: image && { mediaType: image.mediaType, blob: yield* untilSaved(putBlob(access, image.bytes)) },
      published: sources?.some(({ kind }) => kind === "page" || kind === "search") || undefined,
      asked: sources?.map(wordsAsked).join(" ").trim() || undefined,
    };
    if (text.length <= INLINE_CHARACTERS) return { ...rest, text: text || "(empty)" };
    return {
      ...rest,
      ...part(text, { blob: yield* untilSaved(putBlob(access, text)), length: text.length, from: 0 }),
    };
  },
);

export const readOn = Effect.fnUntraced(function* (
  actor: Actor,
  { entry, offset }: { entry: number; offset: number },
): Effect.fn.Return<Outcome, Rejected, Services> {
  const [event] = yield* readEvents(actor, { after: entry - 1, upTo: entry });
  const { whole, published, asked }: Partial<Outcome> =
    event?.type === "tool.finished" || event?.type === "evidence.arrived" ? event : {};
  const text = whole
    ? (yield* readBlob(actor.access, whole.blob)).toString()
    : event && (noteText(event) ?? ("text" in event ? event.text : undefined));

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
  const rest = whole
    ? part(text, { ...whole, from: offset })
    : yield* keepContent(actor, { text: text.slice(offset) });
  return { ...rest, published, asked };
});

function part(text: string, whole: Whole): Outcome {
  return {
    text: text.slice(whole.from, whole.from + INLINE_CHARACTERS).replace(/[\uD800-\uDBFF]$/, ""),
    whole,
  };
}
