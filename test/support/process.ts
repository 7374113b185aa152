/** The built package as a person runs it: through its launcher, in a process of its own. */
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { expect, onTestFinished } from "vitest";
import { clientOf, TOKEN } from "./client.ts";
import { type ServerScript, startModelServer } from "./model-server.ts";

export type Variables = Record<string, string>;

export function launch(args: string[], variables: Variables, bin = resolve("cli/launcher.js")) {
  const { PATH, HOME } = process.env;
  const child = spawn("node", [bin, ...args], {
    env: { PATH, HOME, ...variables },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (chunk) => output.stdout += chunk);
  child.stderr.on("data", (chunk) => output.stderr += chunk);
  const ended = new Promise<typeof output & { code: number | null }>((done) =>
    child.on("close", (code) => done({ ...output, code }))
  );
  onTestFinished(async () => {
    child.kill("SIGTERM");
    await ended;
  });
  return { child, output, ended };
}

export async function serveVak(
  variables: Variables,
  { port = 0, bin = undefined as string | undefined } = {},
) {
  const running = launch(["serve", "--port", String(port)], { VAK_TOKEN: TOKEN, ...variables }, bin);
  await expect.poll(() => running.output.stdout + running.output.stderr).toContain("Its home is");
  const { url, pid } = JSON.parse(readFileSync(join(variables.VAK_HOME, "data", "server.json"), "utf8"));
  return {
    ...running,
    ...clientOf((path, init) => fetch(url + path, init)),
    url: url as string,
    port: Number(new URL(url).port),
    pid: pid as number,
    async kill() {
      process.kill(pid, "SIGKILL");
      await running.ended;
    },
  };
}

/** A model server that ends with the test, and the variables that point Vak at it. */
export async function serveModel(script: ServerScript, options = {}) {
  const model = await startModelServer(script, options);
  onTestFinished(() => model.close());
  return Object.assign(model, { variables: { VAK_MODEL: "scripted", VAK_MODEL_URL: model.url } });
}

/** A web site on loopback that ends with the test. */
export function serveSite(handler: (request: Request) => Response | Promise<Response>) {
  const closing = new AbortController();
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {}, signal: closing.signal },
    (request) => handler(request),
  );
  onTestFinished(() => closing.abort());
  return {
    host: `127.0.0.1:${server.addr.port}`,
    url: `http://127.0.0.1:${server.addr.port}`,
    port: server.addr.port,
  };
}

/** The path of a program that a test needs. Without it the test is skipped, which CI does not allow. */
export function findProgram(...names: string[]): string | undefined {
  const folders = [...process.env.PATH?.split(":") ?? [], "/usr/sbin"];
  const found = names.flatMap((name) =>
    name.startsWith("/") ? [name] : folders.map((folder) => join(folder, name))
  ).find(existsSync);
  if (!found && process.env.CI) throw new Error(`${names[0]} is not installed, and CI skips no test.`);
  return found;
}
