/** A parser's plain refusal. The message completes a sentence that begins with the document's name. */
export class Unreadable extends Error {}
