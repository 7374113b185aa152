/** Stores a batch of steps in one transaction, with one statement for each table. */
import { Effect } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import type { SqlError } from "effect/sql/SqlError";
import type { Actor } from "../machines/actor.ts";
import { SNAPSHOT_VERSION, storedForm } from "../machines/charts.ts";
import type { Stamped } from "../machines/events.ts";
import { type Write, write } from "./database.ts";
import { addToDay, type DayAccount } from "./spend.ts";

export interface JournalEntry {
  readonly actor: Actor;
  readonly event: Stamped;
  readonly request?: RequestKey;
}

/** Admits an event once. The hash tells a retry from another request with the same key. */
export interface RequestKey {
  readonly key: string;
  readonly hash: string;
}

/** Keeps the number of distinct prepared statements small. */
const ROWS_PER_STATEMENT = 50;

/** Returns the new totals of the days that were charged. */
export function commit(
  entries: readonly JournalEntry[],
  actors: readonly Actor[],
  charges: readonly DayAccount[],
): Write<DayAccount[]> {
  return write((sql) =>
    sql.withTransaction(Effect.gen(function* () {
      yield* insert(sql, EVENTS, entries.map(eventRow));
      yield* insert(sql, ACTORS, actors.map(actorRow));
      const totals: DayAccount[] = [];
      for (const charge of charges) totals.push(...yield* addToDay(sql, charge));
      return totals;
    }))
  );
}

type Row = readonly (string | number | null)[];

const EVENTS = {
  into: "events (actor_id, seq, person_id, workspace_id, at, type, request_key, request_hash, body)",
  suffix: "",
};

function eventRow({ actor, event: { seq, at, type, ...body }, request }: JournalEntry): Row {
  const { person, workspace } = actor.access;
  return [
    actor.id,
    seq,
    person,
    workspace,
    at,
    type,
    request?.key ?? null,
    request?.hash ?? null,
    JSON.stringify(body),
  ];
}

const CHANGING = ["version", "seq", "updated_at", "wake_at", "ended_at", "commands", "snapshot"];

const ACTORS = {
  into: `actors (id, person_id, workspace_id, kind, owner_id, created_at, ${CHANGING.join(", ")})`,
  suffix: `ON CONFLICT (id) DO UPDATE SET ${
    CHANGING.map((column) => `${column} = excluded.${column}`).join(", ")
  }`,
};

function actorRow({ id, access, kind, owner, createdAt, seq, updatedAt, commands, snapshot }: Actor): Row {
  return [
    ...[id, access.person, access.workspace, kind, owner, createdAt, SNAPSHOT_VERSION, seq, updatedAt],
    commands.length > 0 ? Math.min(...commands.map((pending) => pending.dueAt)) : null,
    snapshot.hasTag("ended") && snapshot.context.calls.length + snapshot.context.parts.length === 0
      ? updatedAt
      : null,
    JSON.stringify(commands),
    JSON.stringify(storedForm(snapshot)),
  ];
}

const insert = Effect.fnUntraced(
  function* (sql: SqlClient, table: typeof EVENTS, rows: readonly Row[]): Effect.fn.Return<void, SqlError> {
    for (let from = 0; from < rows.length; from += ROWS_PER_STATEMENT) {
      const chunk = rows.slice(from, from + ROWS_PER_STATEMENT);
      const tuple = `(${"?,".repeat((chunk[0]?.length ?? 1) - 1)}?)`;
      const values = `${tuple},`.repeat(chunk.length - 1) + tuple;
      yield* sql.unsafe(`INSERT INTO ${table.into} VALUES ${values} ${table.suffix}`, chunk.flat());
    }
  },
);
