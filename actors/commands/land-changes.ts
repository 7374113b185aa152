/** Writes stored changes into the workspace: a child's accepted work, or a change that the person applies. */
import { resolve } from "node:path";
import { Effect, type Scope } from "effect";
import { land } from "../../connectors/tools/drafts/landing.ts";
import type { Rejected } from "../../connectors/tools/tool.ts";
import type { Actor } from "../../machines/actor.ts";
import type { FileChange } from "../../machines/brief.ts";
import type { Answer } from "../../machines/events.ts";
import { readBlob } from "../../storage/blobs.ts";
import { readEvents } from "../../storage/journal.ts";
import { Claims } from "../claims.ts";
import type { Services } from "../services.ts";
import { toolContextOf } from "../tool-context.ts";

export const landWork = Effect.fnUntraced(
  function* (child: Actor): Effect.fn.Return<Answer, never, Services | Scope.Scope> {
    const [verified] = yield* readEvents(child, { types: ["work.verified"], last: 1 });
    if (!verified) return yield* Effect.die(`${child.id} has no verified work.`);
    const { report, lands = [] } = verified;
    const written = lands.filter(({ after }) => after).map((
      { path },
    ) => ({ kind: "written", address: path } as const));
    return yield* Effect.match(landChanges(child, lands), {
      onSuccess: (): Answer => ({
        type: "work.landed",
        report: { ...report, sources: [...report.sources, ...written] },
      }),
      onFailure: ({ message }): Answer => ({
        type: "work.landed",
        report: { ...report, outcome: "failed", problems: [message], staged: [] },
      }),
    });
  },
);

export const landChanges = Effect.fnUntraced(
  function* (
    actor: Actor,
    changes: readonly FileChange[],
  ): Effect.fn.Return<void, Rejected, Services | Scope.Scope> {
    const context = yield* toolContextOf(actor);
    const bytesOf = (blob: string | null): Effect.Effect<Uint8Array | undefined, never, Services> =>
      blob ? readBlob(actor.access, blob) : Effect.undefined;
    const edits = yield* Effect.forEach(
      changes,
      ({ before, after, ...file }) =>
        Effect.map(
          Effect.all({ before: bytesOf(before), after: bytesOf(after) }),
          (sides) => ({ ...file, ...sides }),
        ),
    );
    yield* (yield* Claims).take(edits.map(({ path }) => resolve(context.folder, path)), "write");
    yield* land(context, edits);
  },
);
