/** `vak tasks`. Without a server it reads the home itself, and starts no work. */
import { existsSync } from "node:fs";
import { Effect } from "effect";
import { listTasks } from "../actors/projections.ts";
import { shapes } from "../http/api/shapes.ts";
import { hasEnded, statusLine, type Task } from "../machines/task.ts";
import { databasePath } from "../storage/database.ts";
import { homePaths } from "../storage/home.ts";
import { findOrCreateOwner } from "../storage/people.ts";
import { call, findServer } from "./client.ts";
import type { Config } from "./config.ts";
import { Failure } from "./failure.ts";
import { storedIn } from "./layers.ts";
import { note, plain } from "./terminal.ts";

const RECENT = 50;

export async function tasks(config: Config, { json }: { json?: boolean }): Promise<number> {
  const server = await findServer(config);
  const items = server
    ? (await call(server, shapes.Tasks, `/api/tasks?limit=${RECENT}`)).items
    : await stored(config);

  if (json) console.log(JSON.stringify({ items }, null, 2));
  else if (items.length === 0) console.log("No tasks yet. Start one with vak ask, or in the browser.");
  else console.log(items.flatMap(linesOf).join("\n"));

  if (!server && items.some(({ state }) => state === "working" || state === "queued")) {
    note("Vak is not running. Unfinished work goes on when it starts.");
  }
  return 0;
}

/** Helpers are listed under their task until it ends. */
function linesOf(task: Task): string[] {
  const line = (part: Task): string =>
    plain(`${part.id}  ${part.title}  (${statusLine(part)})`).replace(/\s*\n\s*/g, " ");
  return [line(task), ...hasEnded(task) ? [] : task.children.map((helper) => `  ${line(helper)}`)];
}

function stored({ home }: Config): Promise<Task[]> {
  if (!existsSync(databasePath(homePaths(home)))) return Promise.resolve([]);
  return Effect.flatMap(findOrCreateOwner, (owner) => listTasks(owner, { limit: RECENT })).pipe(
    Effect.provide(storedIn(home)),
    Effect.mapError(({ message }) => new Failure(message)),
    Effect.runPromise,
  );
}
