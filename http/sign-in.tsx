/** Who is calling: a bearer token, or the cookie that a link or a password gave. */
import { createHash, timingSafeEqual } from "node:crypto";
import { Hono, type MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import * as z from "zod";
import * as signIn from "../actors/operations/sign-in.ts";
import { Preferences } from "../actors/preferences.ts";
import type { Operation } from "../actors/services.ts";
import type { Access } from "../machines/actor.ts";
import { Refusal } from "../machines/refusal.ts";
import { SignInPage } from "../views/sign-in.tsx";
import type { Ctx, Env } from "./env.ts";
import { limitSmallBody } from "./guards.ts";
import { formInput } from "./input.ts";
import { problem, wantsPage } from "./problems.tsx";
import { html, localPath } from "./respond.tsx";

export const requireSignIn: MiddlewareHandler<Env> = async (c, next) => {
  const access = await identify(c);
  if (access) {
    c.set("access", access);
    return next();
  }
  c.header("WWW-Authenticate", "Bearer");
  if (wantsPage(c)) return askToSignIn(c, c.req.path);
  const cause = c.req.header("Authorization") ? "That token is not right." : "You are not signed in.";
  return problem(
    c,
    401,
    `${cause} Sign in again, or send the value of VAK_TOKEN as "Authorization: Bearer".`,
  );
};

export async function identify(c: Ctx): Promise<Access | undefined> {
  const { run, tokens } = c.var.site;
  const bearer = /^Bearer +(.+)$/i.exec(c.req.header("Authorization") ?? "")?.[1];
  if (bearer) {
    return tokens.some((token) => timingSafeEqual(hashOf(token), hashOf(bearer))) ? ownerOf(c) : undefined;
  }
  const browser = await browserToken(c);
  return browser ? run(signIn.browserAccess(browser)) : undefined;
}

const GUESSES = 10;
const GUESS_WINDOW_MS = 5 * 60_000;

const PasswordForm = z.object({ password: z.string().max(1000).default(""), back: z.string().optional() });

export function signInRoutes(): Hono<Env> {
  let guesses: number[] = [];
  return new Hono<Env>()
    .get("/sign-in", async (c) => {
      if (await identify(c)) return c.redirect("/", 303);
      const link = c.req.query("link");
      return link ? enter(c, signIn.signInByLink(link), "/") : askToSignIn(c, "/");
    })
    .post("/sign-in", limitSmallBody, async (c) => {
      const { password, back } = await formInput(c, PasswordForm);
      guesses = guesses.filter((at) => at > Date.now() - GUESS_WINDOW_MS);
      if (guesses.length >= GUESSES) {
        return askToSignIn(c, back, "Too many tries. Wait five minutes, or use a sign-in link.", 429);
      }
      guesses.push(Date.now());
      const response = await enter(c, signIn.signInByPassword(password), back);
      if (response.status === 303) guesses.pop();
      return response;
    });
}

export async function signOutRoute(c: Ctx): Promise<Response> {
  await c.var.site.run(signIn.signOut(await browserToken(c) ?? ""));
  deleteCookie(c, await cookieName(c));
  return c.redirect("/", 303);
}

export async function browserToken(c: Ctx): Promise<string | undefined> {
  return getCookie(c, await cookieName(c));
}

async function enter(c: Ctx, attempt: Operation<string>, back: string | undefined): Promise<Response> {
  try {
    setCookie(c, await cookieName(c), await c.var.site.run(attempt), {
      httpOnly: true,
      sameSite: "Lax",
      secure: c.var.site.publicUrl?.protocol === "https:" &&
        c.req.header("Host") === c.var.site.publicUrl.host,
      maxAge: signIn.BROWSER_LIFE_MS / 1000,
    });
    return c.redirect(localPath(back), 303);
  } catch (error) {
    if (error instanceof Refusal) return askToSignIn(c, back, error.message);
    throw error;
  }
}

async function askToSignIn(
  c: Ctx,
  back?: string,
  fault?: string,
  status: ContentfulStatusCode = 401,
): Promise<Response> {
  const hasPassword = await c.var.site.run(signIn.hasPassword(await ownerOf(c)));
  return html(c, <SignInPage hasPassword={hasPassword} back={localPath(back)} problem={fault} />, status);
}

/** Cookies ignore ports, so each home has a name of its own. */
async function cookieName(c: Ctx): Promise<string> {
  return `vak_${(await ownerOf(c)).person}`;
}

function ownerOf(c: Ctx): Promise<Access> {
  return c.var.site.run(Preferences.useSync(({ owner }) => owner));
}

function hashOf(token: string): Uint8Array {
  return createHash("sha256").update(token).digest();
}
