/** Runs each started command as a fiber in its actor's scope, and sends every exit back through the write path. */
import { Cause, Effect, Exit, Fiber, Layer, Scope } from "effect";
import type { Actor, Pending } from "../machines/actor.ts";
import type { Answer } from "../machines/events.ts";
import { notices } from "../machines/notices.ts";
import { callModel } from "./commands/call-model.ts";
import { compact } from "./commands/compact.ts";
import { gatherResult } from "./commands/gather-result.ts";
import { runTool } from "./commands/run-tool.ts";
import type { Services } from "./services.ts";
import { untilSaved } from "./until-saved.ts";
import { Writer } from "./writer.ts";

export const dispatcher: Layer.Layer<never, never, Services> = Layer.effectDiscard(
  Effect.gen(function* () {
    const writer = yield* Writer;
    const fork = Effect.runForkWith(yield* Effect.context<Services>());
    const scopes = new Map<string, { readonly actor: Actor; readonly scope: Scope.Closeable }>();

    function start(actor: Actor, pending: Pending): void {
      const scope = scopes.get(actor.id)?.scope ?? Scope.makeUnsafe("parallel");
      scopes.set(actor.id, { actor, scope });
      const answer = (event: Answer): Effect.Effect<void> =>
        untilSaved(writer.answer(actor, pending.id, event));
      Effect.suspend(() => perform(actor, pending)).pipe(
        Effect.flatMap(answer),
        Effect.catchDefect((defect) =>
          Effect.andThen(Effect.logError(defect), answer({ type: "work.parked", message: notices.defect }))
        ),
        Effect.tapCauseIf((cause) => !Cause.hasInterruptsOnly(cause), Effect.logError),
        (command) => Fiber.runIn(fork(command), scope),
      );
    }

    writer.listen({
      committed: (batch) => {
        for (const { id, commands } of batch.actors.values()) {
          const open = scopes.get(id);
          if (!open || (!batch.cancelled.has(id) && commands.some(({ startedBy }) => startedBy))) continue;
          scopes.delete(id);
          fork(Scope.close(open.scope, Exit.void));
        }
        for (const { actor, pending } of batch.started) start(actor, pending);
      },
    });

    const interruptAll = Effect.suspend(() =>
      Effect.forEach(
        [...scopes.values()],
        ({ actor, scope }) => Effect.as(Scope.close(scope, Exit.void), actor),
        {
          concurrency: "unbounded",
        },
      )
    );
    yield* Effect.addFinalizer(() => Effect.catch(writer.windDown(interruptAll), Effect.logWarning));
  }),
);

function perform(actor: Actor, { command }: Pending): Effect.Effect<Answer, never, Services> {
  switch (command.type) {
    case "callModel":
      return callModel(actor);
    case "compact":
      return compact(actor);
    case "runTool":
      return runTool(actor, command.params.call);
    case "gatherResult":
      return gatherResult(actor);
    case "setTimer":
      return Effect.die("A timer fires inside the write path.");
  }
}
