/** One request to the model on an actor's current rung: reserved first, and charged however it ends. */
import { Effect, type Scope } from "effect";
import { type ModelInfo, type ModelRequest, Models } from "../../connectors/models/models.ts";
import type { Actor } from "../../machines/actor.ts";
import { costOf, type Need, shortfall } from "../../machines/budget.ts";
import type { Answer } from "../../machines/events.ts";
import { type ModelFailure, type ModelRef, type Reply, textOf, type Usage } from "../../machines/model.ts";
import { modelKeyName } from "../../machines/settings.ts";
import { estimateTokens } from "../../machines/tokens.ts";
import { replyTokens } from "../../machines/transcript.ts";
import { type Window, windowOf } from "../../machines/window.ts";
import { Budgets } from "../budgets.ts";
import { type Preamble, Preambles } from "../preambles.ts";
import { profileOf } from "../preferences.ts";
import type { Services } from "../services.ts";
import { Writer } from "../writer.ts";

/** The ways that a request ends without a reply. */
export type Setback = Extract<Answer, { type: "model.failed" | "budget.spent" }>;

export interface Rung {
  readonly ref: ModelRef;
  readonly info: ModelInfo;
  readonly preamble: Preamble;
  readonly window: Window;
}

export const rungOf = Effect.fnUntraced(function* (actor: Actor): Effect.fn.Return<Rung, Setback, Services> {
  const { ladder, rung } = actor.snapshot.context;
  const ref = ladder[rung];
  if (!ref) return yield* Effect.die(`${actor.id} has no model on rung ${rung}.`);
  const info = yield* Effect.mapError((yield* Models).describe(ref), failed);
  const preamble = yield* (yield* Preambles).of(actor);
  return { ref, info, preamble, window: windowOf(info, preamble.tokens, actor.snapshot.context) };
});

export interface Consultation extends Pick<ModelRequest, "system" | "tools" | "messages"> {
  /** The estimated size of the request. */
  readonly sent: number;
  readonly onText?: (delta: string) => void;
}

/** The reservation lasts until the caller's scope closes, which is after the answer's commit. */
export const consult = Effect.fnUntraced(function* (
  actor: Actor,
  rung: Rung,
  { sent, onText, ...request }: Consultation,
): Effect.fn.Return<{ reply: Reply; usage: Usage }, Setback, Services | Scope.Scope> {
  const [budgets, writer, need] = [yield* Budgets, yield* Writer, needOf(rung, sent)];
  const { maxOutput, reserve } = yield* Effect.mapError(
    budgets.reserve(actor, need),
    (hold): Setback => ({ type: "budget.spent", hold }),
  );
  const { secrets } = yield* profileOf(actor.access);
  let streamed = "";
  const lost = (): Usage => estimate(need, estimateTokens(streamed));

  const { reply, usage: reported } = yield* (yield* Models).call({
    ...request,
    maxOutput,
    ref: rung.ref,
    key: secrets[modelKeyName(rung.ref)],
    session: actor.id,
    onText: (delta) => {
      streamed += delta;
      onText?.(delta);
    },
  }).pipe(
    Effect.mapError((failure): Setback => ({
      type: "model.failed",
      failure,
      sent,
      usage: streamed || failure.billed ? lost() : undefined,
    })),
    Effect.onInterrupt(() =>
      Effect.catch(
        writer.answer(actor, undefined, interrupted(lost())),
        ({ message }) => Effect.logWarning(message),
      )
    ),
  );

  const counted = reported ?? estimate(need, replyTokens(reply));
  const overrun = counted.input + counted.output - reserve.tokens;
  const usage = overrun > 0 ? { ...counted, overrun } : counted;
  // An answer that the budget cut short is kept as a draft, and written in full if the limit is raised.
  const hold = reply.cut && maxOutput < need.maxOutput
    ? shortfall(yield* budgets.potsOf(actor), need)
    : undefined;
  return hold
    ? yield* Effect.fail<Setback>({ type: "budget.spent", hold, usage, draft: textOf(reply) })
    : { reply, usage };
});

export function needOf({ info: { price, minOutput }, window: { maxOutput } }: Rung, input: number): Need {
  return { input, price, maxOutput, minOutput: Math.min(minOutput, maxOutput) };
}

export function failed(failure: ModelFailure, usage?: Usage): Setback {
  return { type: "model.failed", failure, usage };
}

export function interrupted(usage: Usage): Setback {
  return failed({ kind: "busy", message: "The call was interrupted." }, usage);
}

export function emptyAnswer({ ref }: Rung, usage: Usage): Setback {
  return failed({
    kind: "busy",
    message: `${ref.model} sent an empty answer. Try again, or choose another model in Settings.`,
  }, usage);
}

export function estimate(need: Need, output: number): Usage {
  return { input: need.input, output, usd: costOf(need, output).usd, estimated: true };
}
