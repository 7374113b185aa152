import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { expect, test } from "vitest";
import { texts } from "../support/client.ts";
import { serveModel, serveSite, serveVak } from "../support/process.ts";
import { call, delegating, results } from "../support/scripts.ts";
import { temporaryFolder } from "../support/vak.ts";

/** Without what `npm test` itself puts in the environment. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    !/^npm_(package|lifecycle|command|config_(local_)?prefix)/.test(name)
  ),
);
const shell = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();

/** The working tree as a fresh clone would have it. */
function freshCopy(): string {
  const copy = temporaryFolder();
  for (
    const path of shell(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split(
      "\0",
    )
  ) {
    if (path && existsSync(path)) cpSync(path, join(copy, path));
  }
  return copy;
}

const sources = {
  "npm pack": (copy: string) => join(copy, shell(copy, "npm", "pack", "--silent").split("\n").at(-1)),
  "a git URL": (copy: string) => {
    shell(copy, "git", "init");
    shell(copy, "git", "add", ".");
    shell(copy, "git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Copy");
    return `git+file://${copy}`;
  },
};

test.each(Object.keys(sources))(
  "installed from %s, vak does the main job",
  { timeout: 300_000 },
  async (source) => {
    const folder = temporaryFolder();
    shell(folder, "npm", "install", "--prefix", folder, sources[source](freshCopy()));
    const site = serveSite(() =>
      new Response("<h1>Ferries</h1><p>The ferry leaves at <b>nine</b>.", {
        headers: { "Content-Type": "text/html" },
      })
    );
    const model = await serveModel(
      delegating((request) =>
        results(request).length > 0
          ? { text: results(request)[0].text }
          : call("fetch_page", { url: site.url })
      ),
    );
    const vak = await serveVak({
      VAK_HOME: temporaryFolder(),
      VAK_ALLOW_HOSTS: site.host,
      ...model.variables,
    }, { bin: join(folder, "node_modules/.bin/vak") });

    const conversation = await vak.settled(await vak.ask(`When is the ferry? See ${site.url}`));

    expect(texts(conversation).join()).toContain("The ferry leaves at **nine**.");
    const script = /src="([^"]+app\.js)"/.exec(
      await (await vak.request("GET", `/conversations/${conversation.id}`)).text(),
    )[1];
    expect((await fetch(vak.url + script)).status).toBe(200);
    expect(readdirSync(join(folder, "node_modules")).filter((name) => !name.startsWith("."))).toEqual([
      "@deno",
      "deno",
      "vak",
    ]);
  },
);
