/** Turns bytes into what a model can read. The content decides how; the name only appears in messages. */
import { Effect } from "effect";
import { MAX_FILE_BYTES, MAX_IMAGE_BYTES, megabytes } from "../limits.ts";
import { type Content, Rejected } from "../tool.ts";
import { parse } from "./parser.ts";
import { decodeText } from "./text.ts";

const IMAGES = new Set(["image/png", "image/jpeg", "image/gif", "image/webp"]);

export const readDocument = Effect.fnUntraced(
  function* (bytes: Uint8Array, name: string): Effect.fn.Return<Content, Rejected> {
    if (bytes.length > MAX_FILE_BYTES) {
      return yield* refuse(name, `is over ${megabytes(MAX_FILE_BYTES)}. Ask for the part that matters.`);
    }

    // Text is tried before signatures, since ordinary words such as "BMW" begin like a binary format.
    const format = formatWrittenAsText(bytes);
    if (format === "pdf") return { text: yield* parse("pdf", bytes, name) };
    if (format === "rtf") return yield* refuse(name, "is an RTF document. Ask for it as DOCX or PDF.");

    const text = yield* decodeText(bytes);
    if (text === undefined) return yield* readBinary(bytes, name);
    return { text: text || `${name} is empty.` };
  },
);

/** These formats can consist of plain ASCII and still be unreadable as they are. */
export function formatWrittenAsText(bytes: Uint8Array): "pdf" | "rtf" | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 32));
  if (/^(\xEF\xBB\xBF)?\s*%PDF-\d/.test(start)) return "pdf";
  return start.startsWith("{\\rtf1") ? "rtf" : undefined;
}

const readBinary = Effect.fnUntraced(
  function* (bytes: Uint8Array, name: string): Effect.fn.Return<Content, Rejected> {
    const { fileTypeFromBuffer } = yield* Effect.promise(() => import("file-type"));
    const type = yield* Effect.tryPromise({
      try: () => fileTypeFromBuffer(bytes),
      catch: (cause) => refuse(name, `is damaged (${cause}). Ask for another copy.`),
    });

    if (type?.ext === "docx" || type?.ext === "docm") return { text: yield* parse("docx", bytes, name) };
    if (!type || !IMAGES.has(type.mime)) return yield* refuse(name, whyUnreadable(type));
    if (bytes.length > MAX_IMAGE_BYTES) {
      return yield* refuse(name, `is an image over ${megabytes(MAX_IMAGE_BYTES)}. Ask for a smaller copy.`);
    }
    return { text: `${name} is an image (${type.mime}).`, image: { mediaType: type.mime, bytes } };
  },
);

function whyUnreadable(type: { ext: string; mime: string } | undefined): string {
  if (!type) return "is binary data of an unknown kind. Ask for it as text, PDF or DOCX.";
  if (type.ext === "cfb") {
    return "is an old Office file (such as .doc or .xls), or one with a password. " +
      "Ask for it as DOCX, PDF or CSV, with no password.";
  }
  if (["xlsx", "xlsm", "ods"].includes(type.ext)) return "is a spreadsheet. Ask for its sheets as CSV.";
  if (["zip", "gz", "tar", "tar.gz", "7z", "rar"].includes(type.ext)) {
    return "is an archive, or a damaged document. Ask for the files unpacked, or for another copy.";
  }
  if (type.mime.startsWith("image/")) return `is a ${type.mime} image. Ask for it as PNG or JPEG.`;
  if (/^(audio|video)\//.test(type.mime)) return `is a recording (${type.mime}). Ask for a transcript.`;
  return `is a .${type.ext} file, which cannot be read. Ask for it as text, PDF or DOCX.`;
}

function refuse(name: string, reason: string): Rejected {
  return new Rejected({ message: `${name} ${reason}` });
}
