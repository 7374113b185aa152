/** Puts decisions to the person at a terminal, one at a time, and lets go of any that is decided elsewhere. */
import process from "node:process";
import { createInterface, type Interface } from "node:readline";
import type { Decision } from "../machines/decision.ts";
import { note, plain } from "./terminal.ts";

/** A line that comes this soon after a card was typed before the card could be read. */
const UNSEEN_MS = 300;

export class Prompt {
  private readonly shown = new Set<string>();
  private current: Decision | undefined;
  private open: readonly Decision[] = [];
  private currentSince = 0;
  private lines: Interface | undefined;
  private elsewhere = "";
  /** Nobody is there to answer: there is no terminal, or its input has ended. */
  absent = !Deno.stdin.isTerminal();

  constructor(
    private readonly send: (decision: Decision, answer: string) => Promise<void>,
    private readonly onAbsent: () => void,
  ) {}

  update(open: readonly Decision[], elsewhere: string): void {
    this.open = open;
    this.elsewhere = elsewhere;
    if (!this.absent) return this.next();
    for (const decision of open.filter(({ id }) => !this.shown.has(id))) {
      this.shown.add(decision.id);
      note(`${describe(decision)}\n${elsewhere}`);
    }
  }

  private next(): void {
    if (this.open.some(({ id }) => id === this.current?.id)) return;
    this.current = this.open[0];
    if (!this.current) return;
    console.error(plain(describe(this.current)));
    process.stderr.write("> ");
    this.currentSince = performance.now();
    // Reading the terminal would suspend a background job, so that waits until there is something to ask.
    this.lines ??= createInterface({ input: process.stdin, terminal: false })
      .on("line", (line) => this.answer(line.trim())).on("close", () => this.leave());
  }

  private leave(): void {
    this.absent = true;
    if (this.current) {
      this.shown.add(this.current.id);
      note(`\n${this.elsewhere}`);
    }
    this.update(this.open, this.elsewhere);
    this.onAbsent();
  }

  private answer(typed: string): void {
    const decision = this.current;
    if (!decision || !typed) return;
    if (performance.now() - this.currentSince < UNSEEN_MS) {
      return void process.stderr.write("That was typed before this appeared, so it was not used.\n> ");
    }
    const options = decision.kind === "question" ? decision.options : [];
    const lettered = options.includes(typed)
      ? undefined
      : options.find((_, index) => letter(index) === typed);
    this.send(decision, lettered ?? typed).catch(({ message }: Error) =>
      process.stderr.write(`${plain(message)}\n> `)
    );
  }
}

function describe(decision: Decision): string {
  const lines = decision.kind === "question"
    ? decision.options.map((option, index) => `  ${letter(index)}) ${option}`)
    : [
      ..."target" in decision
        ? [`  ${decision.action}: ${decision.target}`, decision.content?.replace(/^/gm, "  | ")]
        : [],
      decision.kind === "approval"
        ? `  ${decision.reason}\n  Cost: ${decision.cost}\n  Expires: ${decision.expiresAt}`
        : undefined,
      decision.kind === "approval" ? `  "always" allows from now on: ${decision.permission}` : undefined,
      decision.kind === "uncertain" ? `  ${decision.cause}` : undefined,
      `Answers: ${decision.answers.join(", ")}`,
    ];
  return [decision.question, ...lines].filter(Boolean).join("\n");
}

function letter(index: number): string {
  return String.fromCharCode(97 + index);
}
