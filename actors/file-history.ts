/** Keeps the versions of files that tools are about to replace or have deleted. */
import { join } from "node:path";
import { Effect } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import { type History, Rejected } from "../connectors/tools/tool.ts";
import type { Access } from "../machines/actor.ts";
import { putBlob } from "../storage/blobs.ts";
import { Home } from "../storage/home.ts";
import { insertVersions } from "../storage/versions.ts";

export const historyOf = Effect.fnUntraced(
  function* (access: Access): Effect.fn.Return<History, never, Home | SqlClient> {
    const storage = yield* Effect.context<Home | SqlClient>();
    return {
      shadow: join((yield* Home).data, "shadow", access.workspace),
      keep: (id, versions) =>
        Effect.forEach(versions, ({ read, ...version }) =>
          Effect.promise(read).pipe(
            Effect.flatMap((bytes) => putBlob(access, bytes)),
            Effect.map((blob) => ({ ...version, blob })),
          ), { concurrency: 8 }).pipe(
            Effect.flatMap((kept) => kept.length > 0 ? insertVersions({ id, access }, kept) : Effect.void),
            Effect.mapError(({ message }) =>
              new Rejected({ message: `The old version could not be kept. ${message}`, tries: Infinity })
            ),
            Effect.provideContext(storage),
          ),
    };
  },
);
