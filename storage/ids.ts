/** Random names: short ones for things, long ones for secrets. */
import { randomBytes } from "node:crypto";

export function newId(prefix: string, bytes = 8): string {
  return `${prefix}_${randomBytes(bytes).toString("hex")}`;
}

export function newToken(): string {
  return randomBytes(32).toString("base64url");
}
