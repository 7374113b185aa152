/** Reads the journal. */
import { Effect } from "effect";
import type { ActorEvent, Stamped } from "../machines/events.ts";
import type { Address } from "./actors.ts";
import { type Read, read } from "./database.ts";

export interface Range<Type> {
  /** Exclusive. */
  readonly after?: number;
  /** Inclusive. */
  readonly upTo?: number;
  readonly types?: readonly Type[];
  /** Narrows the search to events that hold this text. Others may come too. */
  readonly containing?: string;
  /** Only this many, from the end. */
  readonly last?: number;
}

interface EventRow {
  seq: number;
  at: number;
  type: string;
  body: string;
}

const NO_LIMIT = 2 ** 31 - 1;

/** Oldest first. Only the write path stores events, so they are not validated again. */
export function readEvents<Type extends ActorEvent["type"]>(
  { id, access: { person, workspace } }: Address,
  { after = 0, upTo = NO_LIMIT, types, containing, last = NO_LIMIT }: Range<Type> = {},
): Read<Extract<Stamped, { type: Type }>[]> {
  return read<EventRow>((sql) =>
    sql`SELECT seq, at, type, body FROM events
      WHERE actor_id = ${id} AND seq > ${after} AND seq <= ${upTo}
        AND person_id = ${person} AND workspace_id = ${workspace} ${
      types ? sql`AND ${sql.in("type", types)}` : sql``
    }
        ${containing ? sql`AND body LIKE ${`%${containing}%`}` : sql``}
      ORDER BY seq DESC LIMIT ${last}`
  ).pipe(
    Effect.map((rows) =>
      rows.map(({ seq, at, type, body }) => ({ seq, at, type, ...JSON.parse(body) })).reverse()
    ),
  );
}

/** The event that a request key was first admitted as. */
export function findRequest(
  { id, access }: Address,
  key: string,
): Read<{ seq: number; hash: string } | undefined> {
  return read<{ seq: number; hash: string }>((sql) =>
    sql`SELECT seq, request_hash AS hash FROM events WHERE actor_id = ${id} AND request_key = ${key}
      AND person_id = ${access.person} AND workspace_id = ${access.workspace}`
  ).pipe(Effect.map(([row]) => row));
}
