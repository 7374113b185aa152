/** One request to the model on an actor's current rung, with its cost counted however it ends. */
import { Effect } from "effect";
import { type ModelInfo, type ModelRequest, Models } from "../../connectors/models/models.ts";
import type { Actor } from "../../machines/actor.ts";
import type { Answer } from "../../machines/events.ts";
import type { ModelFailure, ModelRef, Reply, Usage } from "../../machines/model.ts";
import { modelKeyName } from "../../machines/settings.ts";
import { estimateTokens } from "../../machines/tokens.ts";
import { replyTokens } from "../../machines/transcript.ts";
import { type Window, windowOf } from "../../machines/window.ts";
import { type Preamble, Preambles } from "../preambles.ts";
import { profileOf } from "../preferences.ts";
import type { Services } from "../services.ts";
import { Writer } from "../writer.ts";

export type Failed = Extract<Answer, { type: "model.failed" }>;

export interface Rung {
  readonly ref: ModelRef;
  readonly info: ModelInfo;
  readonly preamble: Preamble;
  readonly window: Window;
}

export const rungOf = Effect.fnUntraced(function* (actor: Actor): Effect.fn.Return<Rung, Failed, Services> {
  const { ladder, rung, ceiling } = actor.snapshot.context;
  const ref = ladder[rung];
  if (!ref) return yield* Effect.die(`${actor.id} has no model on rung ${rung}.`);
  const info = yield* Effect.mapError((yield* Models).describe(ref), failed);
  const preamble = yield* (yield* Preambles).of(actor);
  return { ref, info, preamble, window: windowOf(info, preamble.tokens, ceiling) };
});

export interface Consultation extends Pick<ModelRequest, "system" | "tools" | "messages" | "maxOutput"> {
  /** The estimated size of the request. */
  readonly sent: number;
  readonly onText?: (delta: string) => void;
}

export const consult = Effect.fnUntraced(function* (
  actor: Actor,
  { ref, info }: Rung,
  { sent, onText, ...request }: Consultation,
): Effect.fn.Return<{ reply: Reply; usage: Usage }, Failed, Services> {
  const { secrets } = yield* profileOf(actor.access);
  const writer = yield* Writer;
  let streamed = "";
  const lost = (): Usage => estimate(info, sent, estimateTokens(streamed));

  const { reply, usage } = yield* (yield* Models).call({
    ...request,
    ref,
    key: secrets[modelKeyName(ref)],
    session: actor.id,
    onText: (delta) => {
      streamed += delta;
      onText?.(delta);
    },
  }).pipe(
    Effect.mapError((failure): Failed => ({
      ...failed(failure),
      sent,
      usage: streamed ? lost() : undefined,
    })),
    Effect.onInterrupt(() => {
      const answer = { ...failed({ kind: "busy", message: "The call was interrupted." }), usage: lost() };
      return Effect.catch(
        writer.answer(actor, undefined, answer),
        ({ message }) => Effect.logWarning(message),
      );
    }),
  );
  return { reply, usage: usage ?? estimate(info, sent, replyTokens(reply)) };
});

export function failed(failure: ModelFailure): Failed {
  return { type: "model.failed", failure };
}

export function emptyAnswer({ ref }: Rung, usage: Usage): Failed {
  const message = `${ref.model} sent an empty answer. Try again, or choose another model in Settings.`;
  return { ...failed({ kind: "busy", message }), usage };
}

function estimate({ price }: ModelInfo, input: number, output: number): Usage {
  return { input, output, usd: (input * price.input + output * price.output) / 1e6, estimated: true };
}
