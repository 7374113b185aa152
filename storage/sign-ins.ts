/** Sign-in links and browser sign-ins. Only the hash of a token is stored. */
import { createHash } from "node:crypto";
import { Clock, Effect } from "effect";
import type { Access } from "../machines/actor.ts";
import { accessOf } from "./actors.ts";
import { type Read, read, type Write, write } from "./database.ts";
import { newToken } from "./ids.ts";

export type SignInKind = "link" | "browser";

export const issueToken = Effect.fnUntraced(function* (access: Access, kind: SignInKind, lifeMs: number) {
  const token = newToken();
  const now = yield* Clock.currentTimeMillis;
  yield* write((sql) =>
    sql.withTransaction(Effect.andThen(
      sql`DELETE FROM sign_ins WHERE expires_at <= ${now}`,
      sql`INSERT INTO sign_ins (token_hash, person_id, workspace_id, kind, expires_at)
        VALUES (${hashOf(token)}, ${access.person}, ${access.workspace}, ${kind}, ${now + lifeMs})`,
    ))
  );
  return token;
});

export function findToken(token: string, kind: SignInKind): Read<Access | undefined> {
  return Effect.flatMap(
    Clock.currentTimeMillis,
    (now) =>
      read<{ person_id: string; workspace_id: string }>((sql) =>
        sql`SELECT person_id, workspace_id FROM sign_ins
        WHERE token_hash = ${hashOf(token)} AND kind = ${kind} AND expires_at > ${now}`
      ),
  ).pipe(Effect.map(([row]) => row && accessOf(row)));
}

/** True for the one caller that ended it. */
export function revokeToken(token: string): Write<boolean> {
  return write((sql) => sql`DELETE FROM sign_ins WHERE token_hash = ${hashOf(token)} RETURNING kind`)
    .pipe(Effect.map((rows) => rows.length > 0));
}

export function revokeBrowsers({ person }: Access, except: string): Write<unknown> {
  return write((sql) =>
    sql`DELETE FROM sign_ins WHERE person_id = ${person} AND kind = 'browser' AND token_hash <> ${
      hashOf(except)
    }`
  );
}

function hashOf(token: string): string {
  return createHash("sha256").update(token).digest("hex");
}
