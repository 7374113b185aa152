/** A model call that a crash cut off settles at its estimated input. What it had streamed died with the process. */
import { Effect } from "effect";
import type { Actor } from "../../machines/actor.ts";
import { quote } from "../../machines/budget.ts";
import { planCompaction } from "../../machines/compaction.ts";
import { fit } from "../../machines/window.ts";
import { Budgets } from "../budgets.ts";
import { Transcripts } from "../transcripts.ts";
import { estimate, interrupted, needOf, rungOf } from "./consult.ts";

/** The transcript has not moved since, so the same request is measured again. One that could not start cost nothing. */
export const lostCall = Effect.fnUntraced(function* (actor: Actor) {
  const rung = yield* rungOf(actor);
  const transcript = yield* (yield* Transcripts).of(actor);
  const compacting = actor.commands.some(({ command }) => command.type === "compact");
  const request = compacting ? planCompaction(transcript, rung.window) : fit(transcript, rung.window);
  if (typeof request === "string") return undefined;
  const need = needOf(rung, request.tokens);
  return "scope" in quote(yield* (yield* Budgets).potsOf(actor), need)
    ? undefined
    : interrupted(estimate(need, 0));
});
