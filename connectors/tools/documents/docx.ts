import JSZip from "jszip";
import { Buffer } from "node:buffer";
import { MAX_DOCX_TAGS, MAX_FILE_BYTES } from "../limits.ts";
import { withDeadline } from "./deadline.ts";
import { toMarkdown } from "./markdown.ts";
import { Unreadable } from "./unreadable.ts";

export async function readDocx(bytes: Uint8Array): Promise<string> {
  await checkUnpackedSize(bytes);

  const { default: mammoth } = await withProtoSetter(() => import("mammoth"));
  const { value: html } = await mammoth.convertToHtml({ buffer: Buffer.from(bytes) }, {
    styleMap: ["p[style-name='Title'] => h1:fresh", "comment-reference => sup"],
    convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: "" })),
    externalFileAccess: false,
  });
  const text = withDeadline(() => toMarkdown(html));
  if (!text) {
    throw new Unreadable("is a Word document with no text. Ask for any pictures in it as PNG or JPEG.");
  }
  return text;
}

/** The sizes that an archive declares can be false, so each part is unpacked and measured. */
async function checkUnpackedSize(bytes: Uint8Array): Promise<void> {
  const archive = await JSZip.loadAsync(bytes);
  let size = 0;
  let tags = 0;

  for (const part of Object.values(archive.files)) {
    let isMarkup: boolean | undefined;
    await new Promise<void>((resolve, reject) => {
      const stream = part.nodeStream().on("end", resolve).on("error", reject);
      stream.on("data", (chunk: Buffer) => {
        isMarkup ??= /^(\xEF\xBB\xBF)?\s*(<|$)/.test(chunk.toString("latin1"));
        size += chunk.length;
        if (isMarkup) tags += chunk.toString("latin1").split("<").length - 1;
        if (size <= 4 * MAX_FILE_BYTES && tags <= MAX_DOCX_TAGS) return;

        stream.pause();
        reject(new Unreadable("is too large once unpacked. Ask for it in parts, or as PDF."));
      });
    });
  }
}

/** Mammoth assigns to `__proto__` as it loads, which Deno disables. No document is parsed while it is enabled. */
async function withProtoSetter<A>(load: () => Promise<A>): Promise<A> {
  const disabled = Object.getOwnPropertyDescriptor(Object.prototype, "__proto__");
  Object.defineProperty(Object.prototype, "__proto__", {
    configurable: true,
    set(prototype: object): void {
      Object.setPrototypeOf(this, prototype);
    },
  });
  try {
    return await load();
  } finally {
    Reflect.deleteProperty(Object.prototype, "__proto__");
    if (disabled) Object.defineProperty(Object.prototype, "__proto__", disabled);
  }
}
