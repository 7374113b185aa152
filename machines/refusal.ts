/** Why Vak did not do what was asked. Nothing was changed, and the message names the cause and the next step. */
import { Data } from "effect";

export class Refusal extends Data.TaggedError("Refusal")<{
  readonly reason: "invalid" | "unknown" | "conflict" | "tooLarge" | "unreadable" | "unsaved";
  readonly message: string;
}> {}

export function unknown(what: string, id: string): Refusal {
  const message = `There is no ${what} with the id "${
    id.slice(0, 80)
  }". Check the id, or look it up in the list.`;
  return new Refusal({ reason: "unknown", message });
}

export function invalid(message: string): Refusal {
  return new Refusal({ reason: "invalid", message });
}
