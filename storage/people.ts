/** People, their workspaces and settings. */
import { Clock, Effect } from "effect";
import type { Access } from "../machines/actor.ts";
import { SettingsPatch } from "../machines/settings.ts";
import { accessOf } from "./actors.ts";
import { type Read, read, type Write, write } from "./database.ts";
import { newId } from "./ids.ts";

/** The first person and their default workspace, made on the first start. */
export const findOrCreateOwner: Write<Access> = Effect.gen(function* () {
  const [row] = yield* read<{ person_id: string; workspace_id: string }>((sql) =>
    sql`SELECT person_id, workspaces.id AS workspace_id FROM workspaces JOIN people ON people.id = person_id
      ORDER BY people.created_at LIMIT 1`
  );
  if (row) return accessOf(row);
  const access = { person: newId("p", 4), workspace: newId("w", 4) };
  const now = yield* Clock.currentTimeMillis;
  yield* write((sql) =>
    sql.withTransaction(Effect.andThen(
      sql`INSERT INTO people (id, created_at) VALUES (${access.person}, ${now})`,
      sql`INSERT INTO workspaces (id, person_id, settings) VALUES (${access.workspace}, ${access.person}, '{}')`,
    ))
  );
  return access;
});

/** Only what the person changed, so that better defaults reach them. */
export function readSettings({ person, workspace }: Access): Read<SettingsPatch> {
  return read<{ settings: string }>((sql) =>
    sql`SELECT settings FROM workspaces WHERE id = ${workspace} AND person_id = ${person}`
  ).pipe(Effect.map(([row]) => SettingsPatch.parse(JSON.parse(row?.settings ?? "{}"))));
}

export function writeSettings({ person, workspace }: Access, settings: SettingsPatch): Write<unknown> {
  return write((sql) =>
    sql`UPDATE workspaces SET settings = ${
      JSON.stringify(settings)
    } WHERE id = ${workspace} AND person_id = ${person}`
  );
}

export function readPasswordHash({ person }: Access): Read<string | undefined> {
  return read<{ password_hash: string | null }>((sql) =>
    sql`SELECT password_hash FROM people WHERE id = ${person}`
  )
    .pipe(Effect.map(([row]) => row?.password_hash ?? undefined));
}

export function writePasswordHash({ person }: Access, hash: string): Write<unknown> {
  return write((sql) => sql`UPDATE people SET password_hash = ${hash} WHERE id = ${person}`);
}
