/** Asks a compatible server what it serves. It sends no prompt, so it loads no model and costs nothing. */
import { Effect, Result } from "effect";
import * as z from "zod";
import type { ModelFailure } from "../../machines/model.ts";
import { baseAddress, headersFor, serverName } from "./compatible.ts";
import {
  type Callee,
  failureOf,
  isSendable,
  notAModelApi,
  type Symptom,
  symptomOf,
  unreachable,
  wrongKey,
} from "./failure.ts";

export interface ProbedServer {
  readonly url: string;
  readonly models: string[];
  /** In tokens. Where the models differ it is the smallest, which is safe for all. */
  readonly window?: number;
}

const PATIENCE_MS = 10_000;
const NO_SUCH_ROUTE = [404, 405, 501];

const Tokens = z.int().positive();

/** vLLM adds each model's window to the list. */
const ModelList = z.object({
  data: z.array(z.object({ id: z.string(), max_model_len: Tokens.optional().catch(undefined) })).nullable(),
});

/** The windows that are served, which are often far smaller than those the models were trained for. */
const WINDOW_ROUTES: Record<string, z.ZodType<number[]>> = {
  // llama.cpp
  "/props": z.object({ default_generation_settings: z.object({ n_ctx: Tokens }) })
    .transform((props) => [props.default_generation_settings.n_ctx]),
  // LM Studio
  "/api/v1/models": z.object({
    models: z.array(z.object({
      type: z.string().optional(),
      loaded_instances: z.array(z.object({ config: z.object({ context_length: Tokens }) })),
    })),
  }).transform(({ models }) =>
    models.filter((model) => model.type !== "embedding")
      .flatMap((model) => model.loaded_instances.map(({ config }) => config.context_length))
  ),
};

export const probe = Effect.fnUntraced(
  function* (typed: string, key: string | undefined): Effect.fn.Return<ProbedServer, ModelFailure> {
    const base = yield* baseAddress(typed);
    const callee = { name: serverName(base), key };
    if (key && !isSendable(key)) return yield* Effect.fail(wrongKey(callee));

    let sawPage = false;
    for (const url of base.endsWith("/v1") ? [base] : [base, `${base}/v1`]) {
      const answer = yield* get(`${url}/models`, callee);
      if (NO_SUCH_ROUTE.includes(answer.status)) continue;
      if (answer.status >= 300) return yield* Effect.fail(failureOf(answer, callee));

      const list = read(ModelList, answer);
      if (list) return yield* withWindow(url, list.data ?? [], callee);
      sawPage = true;
    }
    return sawPage ? yield* Effect.fail(notAModelApi(callee)) : yield* withWindow(base, [], callee);
  },
);

const withWindow = Effect.fnUntraced(function* (
  url: string,
  listed: readonly { id: string; max_model_len?: number }[],
  callee: Callee,
): Effect.fn.Return<ProbedServer> {
  // An embedding model cannot hold a conversation.
  const models = listed.filter(({ id }) => !/embed/i.test(id));
  const windows = models.flatMap((model) => model.max_model_len ?? []);

  for (const [route, shape] of Object.entries(WINDOW_ROUTES)) {
    if (windows.length > 0) break;
    // Most servers have neither route, so any failure here only means that the window stays unknown.
    const answer = yield* Effect.result(get(url.replace(/\/v1$/, "") + route, callee));
    if (Result.isSuccess(answer)) windows.push(...read(shape, answer.success) ?? []);
  }
  return {
    url,
    models: models.map(({ id }) => id),
    ...(windows.length > 0 && { window: Math.min(...windows) }),
  };
});

function get(url: string, callee: Callee): Effect.Effect<Symptom, ModelFailure> {
  return Effect.tryPromise({
    try: (interrupted) => {
      const signal = AbortSignal.any([interrupted, AbortSignal.timeout(PATIENCE_MS)]);
      return fetch(url, { headers: headersFor(callee.key), signal }).then(symptomOf);
    },
    catch: (cause) => unreachable(callee, cause),
  });
}

function read<Shape>(shape: z.ZodType<Shape>, answer: Symptom): Shape | undefined {
  return Result.getOrUndefined(Result.try(() => shape.parse(JSON.parse(answer.detail))));
}
