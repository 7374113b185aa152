/** Removes the reasoning that some models write into their text between tags. A tag inside code stays. */

const CLOSER_OF = new Map([
  ["<think>", "</think>"],
  ["<thinking>", "</thinking>"],
  ["<thought>", "</thought>"],
  ["<reasoning>", "</reasoning>"],
  ["<seed:think>", "</seed:think>"],
  ["[think]", "[/think]"],
  ["◁think▷", "◁/think▷"],
]);
const TAGS = [...CLOSER_OF].flat();
const TAG_STARTS = new Set(TAGS.map((tag) => tag[0]));
/** What may stand before a fence on its line: indentation, a quote mark or a list marker. */
const MARGIN = " \t\r>-*+.0123456789";

export function withoutReasoning(text: string): string {
  const filter = new ReasoningFilter();
  const shown = filter.push(text) + filter.end();
  return shown.slice(filter.answerStart).trimStart();
}

/** Reads each character once and holds back at most one tag's length, so chunk boundaries change nothing. */
export class ReasoningFilter {
  /**
   * How much of the text passed on was reasoning after all. Some chat templates put the opening tag in the
   * prompt, and only the closing one, at the start of a line, gives that away.
   */
  answerStart = 0;

  readonly #code = new CodeTracker();
  #held = "";
  #closer: string | undefined;
  #sawTag = false;
  #shownLength = 0;

  /** Returns the text that is now safe to show. */
  push(chunk: string): string {
    let shown = "";
    for (const char of chunk) shown += this.#read(char);
    return shown;
  }

  end(): string {
    const held = this.#held;
    this.#held = "";
    return this.#closer ? "" : this.#show(held);
  }

  #read(char: string): string {
    if (this.#held === "") {
      const mayBeginTag = TAG_STARTS.has(char) && (this.#closer !== undefined || !this.#code.isOpen());
      if (mayBeginTag) this.#held = char;
      return mayBeginTag ? "" : this.#show(char);
    }

    const candidate = (this.#held + char).toLowerCase();
    const tag = (this.#closer ? [this.#closer] : TAGS).find((tag) => tag.startsWith(candidate));
    if (!tag) return this.end() + this.#read(char);
    if (tag === candidate) this.#pass(tag);
    else this.#held += char;
    return "";
  }

  #pass(tag: string): void {
    this.#held = "";
    this.#closer = CLOSER_OF.get(tag);
    if (!this.#closer && !this.#sawTag && this.#code.inMargin) this.answerStart = this.#shownLength;
    this.#sawTag = true;
  }

  #show(text: string): string {
    if (this.#closer || (this.#shownLength === 0 && text.trim() === "")) return "";
    for (const char of text) this.#code.read(char);
    this.#shownLength += text.length;
    return text;
  }
}

interface Run {
  readonly char: string;
  readonly inMargin: boolean;
  length: number;
}

/** Follows Markdown's fences and inline code. Inline code that is never closed ends with its line. */
class CodeTracker {
  inMargin = true;

  #run: Run | undefined;
  #opener: Run | undefined;
  #onOpeningLine = false;
  #escaped = false;

  /** Whether the next character, which is not a backtick or a tilde, would be code. */
  isOpen(): boolean {
    this.#endRun();
    return this.#opener !== undefined;
  }

  read(char: string): void {
    if (this.#run?.char !== char) this.#endRun();
    if ((char === "`" || char === "~") && !this.#escaped) {
      this.#run ??= { char, inMargin: this.inMargin, length: 0 };
      this.#run.length += 1;
    }
    if (char === "\n") {
      if (this.#opener && !isFence(this.#opener)) this.#opener = undefined;
      this.#onOpeningLine = false;
    }
    this.#escaped = char === "\\" && !this.#escaped && !this.#opener;
    this.inMargin = char === "\n" || (this.inMargin && MARGIN.includes(char));
  }

  #endRun(): void {
    const run = this.#run;
    if (!run) return;
    this.#run = undefined;

    if (this.#opener) {
      const { char, length } = this.#opener;
      const matches = this.#onOpeningLine ? run.length === length : run.inMargin && run.length >= length;
      if (run.char === char && matches) this.#opener = undefined;
    } else if (run.char === "`" || isFence(run)) {
      this.#opener = run;
      this.#onOpeningLine = true;
    }
  }
}

function isFence(run: Run): boolean {
  return run.inMargin && run.length >= 3;
}
