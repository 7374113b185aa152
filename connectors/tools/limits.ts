/** Sizes past which tools refuse. docs/tools.md lists them. */
const MB = 1024 * 1024;

export const MAX_FILE_BYTES = 50 * MB;
export const MAX_IMAGE_BYTES = 5 * MB;

/** A parser's memory grows with the number of tags, and a worker that runs out takes the process with it. */
export const MAX_HTML_TAGS = 400_000;
export const MAX_DOCX_TAGS = 500_000;

export function megabytes(bytes: number): string {
  return `${Number((bytes / MB).toFixed(1))} MB`;
}
