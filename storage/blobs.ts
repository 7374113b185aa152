/** Large payloads, named by their content and so stored once for each workspace. */
import { createHash } from "node:crypto";
import type { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Effect } from "effect";
import type { Access } from "../machines/actor.ts";
import type { Refusal } from "../machines/refusal.ts";
import { Home } from "./home.ts";
import { writePrivately } from "./private-file.ts";

export const putBlob = Effect.fnUntraced(
  function* (access: Access, content: Uint8Array | string): Effect.fn.Return<string, Refusal, Home> {
    const hash = createHash("sha256").update(content).digest("hex");
    const path = yield* blobPath(access, hash);
    if (!existsSync(path)) yield* writePrivately(path, content);
    return hash;
  },
);

export function readBlob(access: Access, hash: string): Effect.Effect<Buffer, never, Home> {
  return Effect.flatMap(blobPath(access, hash), (path) => Effect.promise(() => readFile(path)));
}

export function blobPath({ workspace }: Access, hash: string): Effect.Effect<string, never, Home> {
  return Home.useSync(({ data }) => join(data, "blobs", workspace, hash.slice(0, 2), hash));
}
