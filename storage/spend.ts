/** What each day has cost, and by how much its limits were raised. */
import { Effect } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import type { SqlError } from "effect/sql/SqlError";
import type { Access } from "../machines/actor.ts";
import type { Amount } from "../machines/budget.ts";
import { accessOf } from "./actors.ts";
import { type Read, read } from "./database.ts";

export interface DayAccount {
  readonly access: Access;
  /** The date in the person's time zone. */
  readonly day: string;
  readonly used: Amount;
  readonly raised: Amount;
}

interface Row {
  person_id: string;
  workspace_id: string;
  day: string;
  tokens: number;
  usd: number;
  raised_tokens: number;
  raised_usd: number;
}

const ADD =
  `INSERT INTO spend (person_id, workspace_id, day, tokens, usd, raised_tokens, raised_usd) VALUES (?,?,?,?,?,?,?)
  ON CONFLICT (person_id, workspace_id, day) DO UPDATE SET
    tokens = spend.tokens + excluded.tokens, usd = spend.usd + excluded.usd,
    raised_tokens = spend.raised_tokens + excluded.raised_tokens, raised_usd = spend.raised_usd + excluded.raised_usd
  RETURNING *`;

/** Part of a commit. Returns the day's new totals. */
export function addToDay(
  sql: SqlClient,
  { access, day, used, raised }: DayAccount,
): Effect.Effect<DayAccount[], SqlError> {
  const values = [access.person, access.workspace, day, used.tokens, used.usd, raised.tokens, raised.usd];
  return Effect.map(sql.unsafe<Row>(ADD, values), (rows) => rows.map(accountOf));
}

export function readDays({ person, workspace }: Access, from: string, to: string): Read<DayAccount[]> {
  return read<Row>((sql) =>
    sql`SELECT * FROM spend WHERE person_id = ${person} AND workspace_id = ${workspace} AND day BETWEEN ${from} AND ${to}`
  ).pipe(Effect.map((rows) => rows.map(accountOf)));
}

function accountOf(row: Row): DayAccount {
  const { day, tokens, usd } = row;
  return {
    access: accessOf(row),
    day,
    used: { tokens, usd },
    raised: { tokens: row.raised_tokens, usd: row.raised_usd },
  };
}
