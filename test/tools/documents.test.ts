import { Effect } from "effect";
import * as fc from "fast-check";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { withDeadline } from "../../connectors/tools/documents/deadline.ts";
import { readDocument } from "../../connectors/tools/documents/document.ts";
import { MAX_DOCX_TAGS, MAX_IMAGE_BYTES } from "../../connectors/tools/limits.ts";
import type { Content } from "../../connectors/tools/tool.ts";
import { docx, latin1, LOCK, OLD_DOC, paragraph, pdf, PNG, xlsx } from "./samples.ts";
import { command, makeFolder, refusal, utf8 } from "./world.ts";

/** Every sample is called a text file, so only its content can tell what it is. */
function read(bytes: Uint8Array): Promise<Content> {
  return Effect.runPromise(readDocument(bytes, "sample.txt"));
}

function inCodePage(text: string, encoding: string): Uint8Array {
  const letters = new TextDecoder(encoding).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  return Uint8Array.from(text, (letter) => letters.indexOf(letter));
}

describe("text", () => {
  it("is never misread when it is valid UTF-8", async () => {
    const start = fc.constantFrom("BMW ", "MZ ", "GIF89a ", "ID3 ", "<?xml ", "\x1b[31m", "a");
    await fc.assert(
      fc.asyncProperty(start, fc.string({ unit: "grapheme" }), async (first, rest) => {
        expect((await read(utf8(first + rest))).text).toBe(first + rest);
      }),
      { seed: 7, numRuns: 300 },
    );
    expect((await read(utf8("a\0b\x01c"))).text).toBe("a\0b\x01c");
  });

  it("is read in UTF-16 of either order, with or without a mark", async () => {
    const text = "Name;Größe\r\nZoë;1,72\r\n";
    for (const mark of ["\ufeff", ""]) {
      expect((await read(Buffer.from(mark + text, "utf16le"))).text).toBe(text);
      expect((await read(Buffer.from(mark + text, "utf16le").swap16())).text).toBe(text);
    }
  });

  it.each([
    ["windows-1252", "café"],
    ["windows-1252", "BMW;Müller;12,50 €\nAudi;Schäfer;9,00 €\n"],
    ["windows-1252", "date;payee;amount\n2027-01-03;Café Zoë;4,20\n2027-01-04;Bäckerei Groß;3,10\n"],
    ["windows-1252", "id,name\n".repeat(5000) + "1,José Muñoz\n"],
    ["windows-1251", "Привет! Встреча перенесена на завтра, не забудьте взять с собой документы."],
    ["windows-1253", "Καλημέρα, η συνάντηση μεταφέρθηκε για αύριο το πρωί στο γραφείο της εταιρείας."],
  ])("is read in %s (%#)", async (encoding, text) => {
    expect((await read(inCodePage(text, encoding))).text).toBe(text);
  });
});

describe("documents", () => {
  it("gives a PDF's text by page", async () => {
    expect((await read(pdf(["Rent is 900", "", "Signed"]))).text).toBe(
      "[Page 1]\nRent is 900\n\n[Page 2]\n(No text: blank or scanned.)\n\n[Page 3]\nSigned",
    );
  });

  it("keeps the headings, lists and tables of a DOCX", async () => {
    const row = (...cells: string[]): string =>
      `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`;
    const bytes = await docx(
      paragraph("Trip", `<w:pStyle w:val="Heading1"/>`) +
        paragraph("Passport", `<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>`) +
        `<w:tbl>${row("Day", "Note", "Cost")}${row("Mon", "", "40")}</w:tbl>`,
    );
    expect((await read(bytes)).text).toBe(
      "# Trip\n\n-   Passport\n\n| Day | Note | Cost |\n| --- | --- | --- |\n| Mon |  | 40 |",
    );
  });

  it("passes an image on", async () => {
    expect((await read(PNG)).image).toEqual({ mediaType: "image/png", bytes: PNG });
  });

  it.each<[string, () => Uint8Array | Promise<Uint8Array>]>([
    ["probably a scan", () => pdf([""])],
    ["locked with a password", () => pdf(["Secret"], LOCK)],
    ["may be damaged", () => pdf(["Cut"]).subarray(0, 40)],
    ["old Office file", () => OLD_DOC],
    ["as CSV", xlsx],
    ["RTF document", () => utf8("{\\rtf1\\ansi Hello}")],
    ["image over 5 MB", () => Buffer.concat([PNG, new Uint8Array(MAX_IMAGE_BYTES)])],
    ["too large once unpacked", () => docx("<w:p/>".repeat(MAX_DOCX_TAGS))],
    ["binary data", () => latin1("\x01\x02\x03\xfe\0\0\x80".repeat(99))],
    ["binary data", () => new Uint8Array(500)],
    ["binary data", () => latin1("\x01\0\x02\0\x03\0".repeat(99))],
  ])("gives a plain reason: %s", async (reason, sample) => {
    const message = await refusal(read(await sample()));
    expect(message).toContain(reason);
    expect(message).toMatch(/^sample\.txt [ -~]+$/);
  });
});

describe("the parser's worker", () => {
  it("answers each of many documents with its own text", async () => {
    const names = ["one", "two", "three", "four", "five"];
    const contents = await Promise.all(names.map((name) => read(pdf([name]))));
    expect(contents.map(({ text }) => text)).toEqual(names.map((name) => `[Page 1]\n${name}`));
  });

  it("is ended by an interruption, and the next document gets another", async () => {
    const terminate = vi.spyOn(Worker.prototype, "terminate");
    onTestFinished(() => terminate.mockRestore());
    const long = pdf(Array.from({ length: 3000 }, () => "page"));

    await Effect.runPromise(Effect.timeoutOption(readDocument(long, "long.pdf"), "20 millis"));
    expect(terminate).toHaveBeenCalled();
    expect((await read(pdf(["next"]))).text).toContain("next");
  });

  it("stops a conversion that never yields", () => {
    const spin = (): void => {
      const end = Date.now() + 5000;
      while (Date.now() < end);
    };
    expect(() => withDeadline(spin, 0.05)).toThrow("took over 0.05 seconds");
  });

  it("lets the process end", async () => {
    const sample = join(makeFolder({ "a.pdf": pdf(["done"]) }), "a.pdf");
    const printed = await command(Deno.execPath(), [
      "eval",
      `import { Effect } from "effect";
       import { readDocument } from "./connectors/tools/documents/document.ts";
       console.log((await Effect.runPromise(readDocument(Deno.readFileSync(Deno.args[0]), "a.pdf"))).text);`,
      sample,
    ]);
    expect(printed).toBe("[Page 1]\ndone\n");
  });
});
