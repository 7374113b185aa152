/** Standing permissions. They are read at each use, so a revocation needs no cache to catch up. */
import { Clock, Effect } from "effect";
import type { Access } from "../machines/actor.ts";
import type { Permission, Proposal } from "../machines/review.ts";
import { type Read, read, type Write, write } from "./database.ts";
import { newId } from "./ids.ts";

export function readPermissions({ person, workspace }: Access): Read<Permission[]> {
  return read<{ id: string; scope: string; label: string; granted_at: number }>((sql) =>
    sql`SELECT * FROM permissions WHERE person_id = ${person} AND workspace_id = ${workspace} ORDER BY granted_at`
  ).pipe(
    Effect.map((rows) =>
      rows.map(({ id, scope, label, granted_at }) => ({
        id,
        scope,
        label,
        grantedAt: new Date(granted_at).toISOString(),
      }))
    ),
  );
}

export function insertPermission(
  { person, workspace }: Access,
  { key, label }: Proposal["scope"],
): Write<unknown> {
  return Effect.flatMap(
    Clock.currentTimeMillis,
    (now) =>
      write((sql) =>
        sql`INSERT INTO permissions (id, person_id, workspace_id, scope, label, granted_at)
        VALUES (${newId("g")}, ${person}, ${workspace}, ${key}, ${label}, ${now}) ON CONFLICT DO NOTHING`
      ),
  );
}

export function deletePermission({ person, workspace }: Access, id: string): Write<unknown> {
  return write((sql) =>
    sql`DELETE FROM permissions WHERE id = ${id} AND person_id = ${person} AND workspace_id = ${workspace}`
  );
}
