/**
 * The schema, as numbered steps. A released step never changes. The SQL suits PostgreSQL too.
 *
 * `actors` holds each actor's snapshot, which is the authority, and its unanswered commands.
 * `events` is the journal. Its key makes a step fail if the actor moved on in the meantime.
 * `wake_at` and `ended_at` only index what `commands` and `snapshot` already say.
 */
const scoped = "person_id TEXT NOT NULL, workspace_id TEXT NOT NULL";

export const migrations: readonly (readonly string[])[] = [
  [
    `CREATE TABLE people (id TEXT PRIMARY KEY, password_hash TEXT, created_at BIGINT NOT NULL)`,
    `CREATE TABLE workspaces (
      id TEXT PRIMARY KEY, person_id TEXT NOT NULL REFERENCES people, settings TEXT NOT NULL
    )`,
    `CREATE TABLE sign_ins (token_hash TEXT PRIMARY KEY, ${scoped}, kind TEXT NOT NULL, expires_at BIGINT NOT NULL)`,
    `CREATE TABLE attachments (id TEXT PRIMARY KEY, ${scoped}, body TEXT NOT NULL, created_at BIGINT NOT NULL)`,
    `CREATE TABLE permissions (
      id TEXT PRIMARY KEY, ${scoped}, scope TEXT NOT NULL, label TEXT NOT NULL, granted_at BIGINT NOT NULL,
      UNIQUE (person_id, workspace_id, scope)
    )`,
    `CREATE TABLE spend (
      ${scoped}, day TEXT NOT NULL, tokens BIGINT NOT NULL, usd DOUBLE PRECISION NOT NULL,
      raised_tokens BIGINT NOT NULL, raised_usd DOUBLE PRECISION NOT NULL,
      PRIMARY KEY (person_id, workspace_id, day)
    )`,
    `CREATE TABLE file_versions (
      actor_id TEXT NOT NULL, ${scoped}, path TEXT NOT NULL, kind TEXT NOT NULL, blob TEXT NOT NULL,
      mode INTEGER NOT NULL, undone INTEGER NOT NULL,
      PRIMARY KEY (actor_id, path)
    )`,
    `CREATE TABLE file_writes (
      actor_id TEXT NOT NULL, ${scoped}, path TEXT NOT NULL, hash TEXT NOT NULL,
      PRIMARY KEY (actor_id, path, hash)
    )`,
    `CREATE TABLE actors (
      id TEXT PRIMARY KEY, ${scoped}, kind TEXT NOT NULL, owner_id TEXT,
      version INTEGER NOT NULL, seq INTEGER NOT NULL, created_at BIGINT NOT NULL, updated_at BIGINT NOT NULL,
      wake_at BIGINT, ended_at BIGINT, commands TEXT NOT NULL, snapshot TEXT NOT NULL
    )`,
    `CREATE INDEX actors_by_owner ON actors (owner_id, person_id, workspace_id, created_at, id) WHERE owner_id IS NOT NULL`,
    `CREATE INDEX actors_by_wake ON actors (wake_at) WHERE wake_at IS NOT NULL`,
    `CREATE INDEX actors_by_end ON actors (person_id, workspace_id, kind, ended_at, id)`,
    `CREATE TABLE events (
      actor_id TEXT NOT NULL, seq INTEGER NOT NULL, ${scoped}, at BIGINT NOT NULL, type TEXT NOT NULL,
      request_key TEXT, request_hash TEXT, body TEXT NOT NULL,
      PRIMARY KEY (actor_id, seq)
    )`,
    `CREATE UNIQUE INDEX events_by_request ON events (actor_id, request_key) WHERE request_key IS NOT NULL`,
  ],
];
