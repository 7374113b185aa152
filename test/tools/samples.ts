/** The smallest documents that real parsers accept. */
import JSZip from "jszip";
import { Buffer } from "node:buffer";

export function latin1(text: string): Uint8Array<ArrayBuffer> {
  return new Uint8Array(Buffer.from(text, "latin1"));
}

export const PNG = latin1(
  "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0\x3a\x7e\x9b\x55" +
    "\0\0\0\nIDAT\x78\x9c\x63\x60\0\0\0\x02\0\x01\x48\xaf\xa4\x71\0\0\0\0IEND\xae\x42\x60\x82",
);

export const OLD_DOC = latin1("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".padEnd(1024, "\0"));

/** A trailer entry whose password is not the empty one. */
export const LOCK = `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 ` +
  `/O <${"ab".repeat(32)}> /U <${"cd".repeat(32)}> >>`;

export function pdf(pages: string[], trailer = ""): Uint8Array<ArrayBuffer> {
  const font = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>";
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${
      pages.map((_, at) => `${3 + 2 * at} 0 R`).join(" ")
    }] >>`,
    ...pages.flatMap((text, at) => {
      const drawing = `BT /F 12 Tf 72 720 Td (${text}) Tj ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << ${font} >> /Contents ${
          4 + 2 * at
        } 0 R >>`,
        `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
      ];
    }),
  ];

  let body = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${
    objects.length + 1
  } /Root 1 0 R ${trailer} >>\nstartxref\n${body.length}\n%%EOF`;
  return latin1(body + table + end);
}

const OFFICE = "application/vnd.openxmlformats-officedocument";
const WORD = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"`;

export function docx(body: string): Promise<Uint8Array> {
  return officeFile("wordprocessingml.document", {
    "word/document.xml": `<w:document ${WORD}><w:body>${body}</w:body></w:document>`,
    "word/numbering.xml": `<w:numbering ${WORD}>
      <w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
    </w:numbering>`,
  });
}

export function paragraph(text: string, properties = ""): string {
  return `<w:p><w:pPr>${properties}</w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;
}

export function xlsx(): Promise<Uint8Array> {
  return officeFile("spreadsheetml.sheet", { "xl/workbook.xml": "<workbook/>" });
}

function officeFile(type: string, parts: Record<string, string>): Promise<Uint8Array> {
  const archive = new JSZip().file(
    "[Content_Types].xml",
    `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
      <Override PartName="/${Object.keys(parts)[0]}" ContentType="${OFFICE}.${type}.main+xml"/>
    </Types>`,
  );
  for (const [path, content] of Object.entries(parts)) archive.file(path, content);
  return archive.generateAsync({ type: "uint8array", compression: "DEFLATE" });
}
