/** Keeps the versions of the person's files that tools are about to replace or have deleted. */
import { join } from "node:path";
import { Effect } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import {
  fingerprintOf,
  type History,
  Rejected,
  type Version,
  type Written,
} from "../connectors/tools/tool.ts";
import type { Access } from "../machines/actor.ts";
import type { Address } from "../storage/actors.ts";
import { putBlob } from "../storage/blobs.ts";
import { Home } from "../storage/home.ts";
import { hasWritten, insertVersions } from "../storage/versions.ts";

export const historyOf = Effect.fnUntraced(
  function* (access: Access): Effect.fn.Return<History, never, Home | SqlClient> {
    const storage = yield* Effect.context<Home | SqlClient>();
    return {
      shadow: join((yield* Home).data, "shadow", access.workspace),
      keep: (id, versions, written) =>
        keep({ id, access }, versions, written).pipe(
          Effect.mapError(({ message }) =>
            new Rejected({ message: `The old version could not be kept. ${message}`, tries: Infinity })
          ),
          Effect.provideContext(storage),
        ),
    };
  },
);

const keep = Effect.fnUntraced(
  function* (task: Address, versions: readonly Version[], written: readonly Written[]) {
    if (versions.length + written.length === 0) return;
    const changes = yield* Effect.forEach(
      versions,
      Effect.fnUntraced(function* ({ read, ...version }) {
        const bytes = yield* Effect.promise(read);
        const isOwn = yield* hasWritten(task, fingerprintOf(version.path, bytes));
        return { ...version, blob: isOwn ? undefined : yield* putBlob(task.access, bytes) };
      }),
      { concurrency: 8 },
    );
    yield* insertVersions(task, changes, written);
  },
);
