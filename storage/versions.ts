/** For each file that a task replaced or deleted, the version that the task found. */
import { Effect } from "effect";
import type { ChangedFile } from "../machines/details.ts";
import type { Address } from "./actors.ts";
import { type Read, read, type Write, write } from "./database.ts";

export interface KeptVersion extends ChangedFile {
  readonly blob: string;
  readonly mode: number;
}

/** A file that the task changes again keeps its first version. */
export function insertVersions(
  { id, access }: Address,
  versions: readonly Omit<KeptVersion, "undone">[],
): Write {
  return write((sql) =>
    sql.withTransaction(
      Effect.forEach(versions, ({ path, kind, blob, mode }) =>
        sql`INSERT INTO file_versions (actor_id, person_id, workspace_id, path, kind, blob, mode, undone)
        VALUES (${id}, ${access.person}, ${access.workspace}, ${path}, ${kind}, ${blob}, ${mode}, 0)
        ON CONFLICT (actor_id, path) DO UPDATE SET kind = excluded.kind, undone = 0`, { discard: true }),
    )
  );
}

export function readVersions({ id, access: { person, workspace } }: Address): Read<KeptVersion[]> {
  return read<Omit<KeptVersion, "undone"> & { undone: number }>((sql) =>
    sql`SELECT path, kind, blob, mode, undone FROM file_versions
      WHERE actor_id = ${id} AND person_id = ${person} AND workspace_id = ${workspace} ORDER BY path`
  ).pipe(Effect.map((rows) => rows.map((row) => ({ ...row, undone: row.undone === 1 }))));
}

export function markUndone({ id, access }: Address, paths: readonly string[]): Write {
  return write((sql) =>
    sql.withTransaction(Effect.forEach(paths, (path) =>
      sql`UPDATE file_versions SET undone = 1
        WHERE actor_id = ${id} AND path = ${path} AND person_id = ${access.person}`, { discard: true }))
  );
}
