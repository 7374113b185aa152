/** Talks to the Vak that serves this home, found through a file that only the home's owner can read. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import * as z from "zod";
import type { Config } from "./config.ts";
import { Failure } from "./failure.ts";

export interface Contact {
  readonly url: string;
  readonly token: string;
  /** It runs inside a `vak ask`, and ends with it. */
  readonly temporary: boolean;
}

const ContactFile = z.object({ url: z.string(), token: z.string(), temporary: z.boolean(), pid: z.int() });

export function contactPath({ home }: Config): string {
  return join(home, "data", "server.json");
}

/** The file outlives a killed server, so its process and its token are both checked. */
export async function findServer(config: Config): Promise<Contact | undefined> {
  try {
    const { pid, ...contact } = ContactFile.parse(JSON.parse(await readFile(contactPath(config), "utf8")));
    process.kill(pid, 0);
    await call(contact, z.unknown(), "/api/settings", { signal: AbortSignal.timeout(5000) });
    return contact;
  } catch {
    return undefined;
  }
}

export async function call<Shape extends z.ZodType>(
  server: Contact,
  shape: Shape,
  path: string,
  init?: RequestInit,
): Promise<z.output<Shape>> {
  return shape.parse(await (await request(server, path, init)).json());
}

export async function request(
  { url, token }: Contact,
  path: string,
  init: RequestInit = {},
): Promise<Response> {
  const response = await fetch(url + path, {
    ...init,
    headers: { ...init.headers, Authorization: `Bearer ${token}` },
  });
  if (response.ok) return response;
  throw new Failure(z.object({ detail: z.string() }).parse(await response.json()).detail);
}
