/** Keys for outside services. They stay out of the database, so no journal, page or export can hold one. */
import { join } from "node:path";
import { Effect } from "effect";
import * as z from "zod";
import type { Access } from "../machines/actor.ts";
import type { Refusal } from "../machines/refusal.ts";
import { Home } from "./home.ts";
import { readIfPresent, writePrivately } from "./private-file.ts";

const Secrets = z.record(z.string(), z.string());
export type Secrets = z.infer<typeof Secrets>;

export function readSecrets(access: Access): Effect.Effect<Secrets, never, Home> {
  return Effect.flatMap(pathOf(access), (path) =>
    Effect.promise(async () => {
      const text = await readIfPresent(path) ?? "{}";
      try {
        return Secrets.parse(JSON.parse(text));
      } catch {
        // The parser's own message would quote the file.
        throw new Error(`${path} is damaged. Delete it, then enter your keys again in Settings.`);
      }
    }));
}

export function writeSecrets(access: Access, secrets: Secrets): Effect.Effect<void, Refusal, Home> {
  return Effect.flatMap(pathOf(access), (path) => writePrivately(path, JSON.stringify(secrets, null, 2)));
}

function pathOf({ workspace }: Access): Effect.Effect<string, never, Home> {
  return Home.useSync(({ data }) => join(data, "secrets", `${workspace}.json`));
}
