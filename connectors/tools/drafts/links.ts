import { lstatSync } from "node:fs";
import { join } from "node:path";

/** The first part of a path that is a link, be it a folder above or the last name. */
export function linkOnTheWay(folder: string, path: string): string | undefined {
  const names = path.split("/");
  for (const index of names.keys()) {
    const part = names.slice(0, index + 1).join("/");
    const stats = lstatSync(join(folder, part), { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) return part;
    if (!stats?.isDirectory()) break;
  }
  return undefined;
}
