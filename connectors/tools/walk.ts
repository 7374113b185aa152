import { join, posix } from "node:path";
import { errorCode, type Place } from "./workspace.ts";

export interface Entry extends Place {
  readonly kind: "file" | "folder" | "closed folder" | "link" | "special file";
}

/** Opened only when a tool is pointed straight at them. */
const BULKY = new Set([".git", "node_modules", ".venv", "__pycache__"]);

/** Everything under `start`, nearest first, so a cut-off walk still covers the top. No link is followed. */
export async function* walk(start: Place, closed: ReadonlySet<string> = BULKY): AsyncGenerator<Entry> {
  if (!(await Deno.lstat(start.real)).isDirectory) return yield { ...start, kind: "file" };

  const folders = [start];
  for (const folder of folders) {
    try {
      const children = await Array.fromAsync(Deno.readDir(folder.real));
      for (const child of children.sort((a, b) => a.name < b.name ? -1 : 1)) {
        const place = { real: join(folder.real, child.name), path: posix.join(folder.path, child.name) };
        const kind = kindOf(child, closed);
        if (kind === "folder") folders.push(place);
        yield { ...place, kind };
      }
    } catch (error) {
      if (folder === start || errorCode(error) === undefined) throw error;
      yield { ...folder, kind: "closed folder" };
    }
  }
}

function kindOf(entry: Deno.DirEntry, closed: ReadonlySet<string>): Entry["kind"] {
  if (entry.isSymlink) return "link";
  if (entry.isDirectory) return closed.has(entry.name) ? "closed folder" : "folder";
  return entry.isFile ? "file" : "special file";
}

export function label({ path, kind }: Entry): string {
  if (kind === "file") return path;
  if (kind === "folder") return `${path}/`;
  return kind === "closed folder" ? `${path}/ (not opened)` : `${path} (${kind})`;
}
