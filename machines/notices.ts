/** What the charts tell a person when something goes wrong: the cause, then the way forward. */
import { STRIKE_LIMIT } from "./calls.ts";

export const notices = {
  noModel: "Your message is saved. Connect a model in Settings and Vak will answer it.",

  keepsFailing: (error: string): string =>
    `Vak stopped because the same step failed ${STRIKE_LIMIT} times with no progress. The last error was: ${error}`,

  outOfRounds: (rounds: number): string =>
    `Vak stopped after ${rounds} steps without finishing. Try again to let it go on from here.`,

  truncated: ({ sent, read }: { sent: number; read: number }): string =>
    `Your model server truncates what Vak sends: it read ${read} of about ${sent} tokens, so answers may ` +
    "miss things. Give it a longer context (OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp, " +
    "Context Length in LM Studio), and enter the same size for the model in Settings.",

  crashes: (times: number): string =>
    `Vak went down ${times} times while this step was running, so it has set the step aside. ` +
    "Nothing is lost, and you can try again.",

  defect: "Vak hit an error of its own in this step. The details are in its log. Nothing is lost, " +
    "and you can try again.",

  revoked: (label: string): string => `You revoked the permission that it was using: ${label}.`,

  blind: "This model cannot see images, so Vak goes on without them. To use them, choose a model that can.",

  staysSent: (title: string): string =>
    `“${title}” had already sent something, or was sending it. Your change cannot take that back; Details has the receipts.`,

  refusedLate: (title: string): string =>
    `A request by “${title}” that was in doubt did not go through, whatever its result says. Details has the late answer.`,

  takesNoChanges: (title: string): string =>
    `“${title}” was stopped, so it takes no changes. Ask for it as a new task.`,

  outOfTime: (seconds: number): string => `It did not finish within its ${Math.ceil(seconds)} seconds.`,

  cutOff: "Vak stopped while this was under way, before any answer was recorded.",

  outOfBudget: "The task ended at its limit, before it was finished.",

  cut: "The answer reached the model's length limit, so its end is missing.",
} as const;
