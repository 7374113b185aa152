import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";

/** After a crash at any point, `path` holds either its old content or all of `bytes`. */
export async function replaceFile(path: string, bytes: Uint8Array, mode: number | undefined): Promise<void> {
  const folder = dirname(path);
  const firstCreated = await mkdir(folder, { recursive: true });
  const temporary = temporaryIn(folder);

  try {
    await writeSynced(temporary, bytes, mode);
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
  await syncFolders(folder, firstCreated ? dirname(firstCreated) : folder);
}

export function temporaryIn(folder: string): string {
  return join(folder, `.vak-${crypto.randomUUID()}.tmp`);
}

export async function writeSynced(path: string, bytes: Uint8Array, mode: number | undefined): Promise<void> {
  await using file = await open(path, "wx", mode === undefined ? 0o666 : 0o600);
  await file.writeFile(bytes);
  if (mode !== undefined) await file.chmod(mode & 0o777);
  await file.sync();
}

/** A new name lasts only once the folder that holds it is synced. Windows has no such call. */
export async function syncFolder(folder: string): Promise<void> {
  if (Deno.build.os === "windows") return;

  await using handle = await open(folder, "r");
  await handle.sync();
}

async function syncFolders(folder: string, top: string): Promise<void> {
  await syncFolder(folder);
  if (folder.length > top.length) await syncFolders(dirname(folder), top);
}
