/** Getting in: by a one-time link, or by a password. Both end in a browser's sign-in token. */
import { Buffer } from "node:buffer";
import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { Effect } from "effect";
import type { Access } from "../../machines/actor.ts";
import { SHORTEST_PASSWORD } from "../../machines/choices.ts";
import { Refusal } from "../../machines/refusal.ts";
import type { Read, Write } from "../../storage/database.ts";
import { readPasswordHash, writePasswordHash } from "../../storage/people.ts";
import { findToken, issueToken, revokeBrowsers, revokeToken } from "../../storage/sign-ins.ts";
import { Preferences } from "../preferences.ts";

const DAY_MS = 86_400_000;
export const BROWSER_LIFE_MS = 90 * DAY_MS;

export function issueLink(access: Access): Write<string> {
  return issueToken(access, "link", DAY_MS);
}

export const signInByLink = Effect.fnUntraced(function* (link: string) {
  const access = yield* findToken(link, "link");
  if (access && (yield* revokeToken(link))) return yield* issueToken(access, "browser", BROWSER_LIFE_MS);
  const message =
    "This link was already used, or is more than a day old. Run vak in a terminal for a new one.";
  return yield* new Refusal({ reason: "invalid", message });
});

export const signInByPassword = Effect.fnUntraced(function* (password: string) {
  const { owner } = yield* Preferences;
  const [, salt = "", hash = ""] = (yield* readPasswordHash(owner))?.split("$") ?? [];
  if (hash && timingSafeEqual(yield* derive(password, salt), Buffer.from(hash, "hex"))) {
    return yield* issueToken(owner, "browser", BROWSER_LIFE_MS);
  }
  const message = "That password is not right. Try again, or run vak in a terminal for a sign-in link.";
  return yield* new Refusal({ reason: "invalid", message });
});

/** Signs every other browser out. */
export const setPassword = Effect.fnUntraced(function* (access: Access, password: string, browser: string) {
  if (password.length < SHORTEST_PASSWORD) {
    const message = `Use a password of at least ${SHORTEST_PASSWORD} characters.`;
    return yield* new Refusal({ reason: "invalid", message });
  }
  const salt = randomBytes(16).toString("hex");
  yield* writePasswordHash(access, `scrypt$${salt}$${(yield* derive(password, salt)).toString("hex")}`);
  yield* revokeBrowsers(access, browser);
});

export function hasPassword(access: Access): Read<boolean> {
  return Effect.map(readPasswordHash(access), Boolean);
}

export function browserAccess(browser: string): Read<Access | undefined> {
  return findToken(browser, "browser");
}

export function signOut(browser: string): Write<unknown> {
  return revokeToken(browser);
}

/** One of the scrypt settings that OWASP recommends, at 32 MiB. */
function derive(password: string, salt: string): Effect.Effect<Buffer> {
  return Effect.callback((resume) => {
    const cost = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 1024 * 1024 };
    scrypt(
      password.normalize("NFKC"),
      salt,
      32,
      cost,
      (error, key) => resume(error ? Effect.die(error) : Effect.succeed(key)),
    );
  });
}
