/** Files in Vak's data folder: readable by their owner alone, and whole on disk before they are relied on. */
import { mkdir, open, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { Effect } from "effect";
import { Refusal } from "../machines/refusal.ts";

export function writePrivately(path: string, content: Uint8Array | string): Effect.Effect<void, Refusal> {
  const temporary = `${path}.${crypto.randomUUID()}.tmp`;
  return Effect.tryPromise({
    try: async () => {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeFile(temporary, content, { mode: 0o600, flush: true });
      await rename(temporary, path);
      if (Deno.build.os === "windows") return;
      const folder = await open(dirname(path));
      await folder.sync().finally(() => folder.close());
    },
    catch: unsaved,
  }).pipe(Effect.tapError(() => Effect.promise(() => rm(temporary, { force: true }))));
}

export async function readIfPresent(path: string): Promise<string | undefined> {
  try {
    return await readFile(path, "utf8");
  } catch (error) {
    if (error instanceof Error && "code" in error && error.code === "ENOENT") return undefined;
    throw error;
  }
}

export function unsaved(cause: unknown): Refusal {
  const detail = cause instanceof Error ? cause.message : String(cause);
  const message = /full|no space|quota/i.test(detail)
    ? "The disk is full, so this was not saved. Free some space and try again."
    : `Vak could not write to its home folder, so this was not saved (${detail}). Check the disk and try again.`;
  return new Refusal({ reason: "unsaved", message });
}
