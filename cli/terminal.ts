/** Text from models and pages stays text in a terminal: it cannot move the cursor or set the clipboard. */

export function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

/** Progress goes to the error stream, so that a pipe gets only the answer. */
export function note(text: string): void {
  console.error(Deno.stderr.isTerminal() && !Deno.noColor ? `\x1b[2m${plain(text)}\x1b[0m` : plain(text));
}
