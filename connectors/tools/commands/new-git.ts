/** Git runs the programs that a `.git` names, outside any sandbox, so one that a confined command made must not stay. */
import { chmodSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode, type Place } from "../workspace.ts";

/** Renames it where it lies, and tells what became of it. */
export function setAsideGit({ real, path }: Place): string {
  const suffix = `-set-aside-${crypto.randomUUID().slice(0, 8)}`;
  try {
    const { mode } = statSync(dirname(real));
    if (!(mode & 0o200)) chmodSync(dirname(real), mode | 0o200);
    renameSync(real, real + suffix);
    return `Commands cannot make a .git, so ${path} was renamed to ${path}${suffix}.`;
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return `A command made ${path}, which could not be set aside. Tell the person not to run git there.`;
  }
}
