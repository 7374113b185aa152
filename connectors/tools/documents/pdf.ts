import { extractFormFields, extractText, getDocumentProxy } from "unpdf";
import { Unreadable } from "./unreadable.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

export async function readPdf(bytes: Uint8Array): Promise<string> {
  const pdf = await openPdf(bytes);
  try {
    const pages = (await extractText(pdf)).text.map((page) => page.trim());
    const fields = await filledFields(pdf);
    if (pages.every((page) => !page) && fields.length === 0) {
      throw new Unreadable(
        "is a PDF with no text, probably a scan. Ask for its pages as PNG or JPEG, or for a copy with text.",
      );
    }

    const parts = pages.map((page, at) => `[Page ${at + 1}]\n${page || "(No text: blank or scanned.)"}`);
    if (fields.length > 0) parts.push(["[Form fields]", ...fields].join("\n"));
    return parts.join("\n\n");
  } finally {
    await pdf.loadingTask.destroy();
  }
}

async function openPdf(bytes: Uint8Array): Promise<Pdf> {
  try {
    return await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  } catch (error) {
    if (!(error instanceof Error) || error.name !== "PasswordException") throw error;
    throw new Unreadable("is a PDF locked with a password. Ask for a copy without one.");
  }
}

/** What was typed into a form is no part of its pages' text. */
async function filledFields(pdf: Pdf): Promise<string[]> {
  const fields = await extractFormFields(pdf);
  return fields.filter(({ value }) => value).map(({ name, value }) => `${name}: ${value}`);
}
