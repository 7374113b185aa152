import { spawn } from "node:child_process";
import { chmodSync, writeFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { browserTest, send, signIn } from "../support/browser.ts";
import { findProgram, serveModel, serveVak } from "../support/process.ts";
import { lastText } from "../support/scripts.ts";
import { temporaryFolder } from "../support/vak.ts";

const nginx = findProgram("nginx");
const SILENCE_MS = 120_000;

/** Stock buffering and time-outs, with gzip on for everything. */
async function startProxy(upstream: string): Promise<string> {
  const probe = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = probe.addr;
  probe.close();
  const folder = temporaryFolder();
  chmodSync(folder, 0o755);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) =>
    `${name}_temp_path ${folder}/${name};`
  );
  writeFileSync(
    `${folder}/nginx.conf`,
    `daemon off; pid ${folder}/pid; events {}
    http {
      access_log off; ${paths.join(" ")} gzip on; gzip_types *; gzip_proxied any;
      server { listen 127.0.0.1:${port}; location / { proxy_pass ${upstream}; } }
    }`,
  );
  const child = spawn(nginx, ["-e", "stderr", "-c", `${folder}/nginx.conf`], { stdio: "ignore" });
  onTestFinished(() => new Promise((done) => child.on("exit", done).kill()));
  await expect.poll(async () => (await fetch(`http://127.0.0.1:${port}/healthz`)).status).toBe(200);
  return `http://127.0.0.1:${port}`;
}

browserTest.skipIf(!nginx)(
  "ten tabs on HTTP/1.1 behind nginx load, send and update after two minutes of silence",
  { timeout: 240_000 },
  async () => {
    const model = await serveModel(async (request) => {
      await new Promise((resolve) => setTimeout(resolve, 150));
      return { text: `Answer to ${lastText(request).split("\n").at(-1)}` };
    });
    const vak = await serveVak({ VAK_HOME: temporaryFolder(), ...model.variables });
    const base = await startProxy(vak.url);
    const browser = (await signIn(vak, {}, base)).context();
    const tabs = await Promise.all(Array.from({ length: 10 }, async (_, n) => {
      const tab = await browser.newPage();
      await tab.goto(`${base}/conversations/${await vak.ask(`opening ${n}`)}`);
      await tab.getByText(`Answer to opening ${n}`).waitFor();
      return tab;
    }));
    async function everyTabWorks(round: string) {
      for (const [n, tab] of tabs.entries()) {
        await send(tab, `${round} ${n}`);
        await expect.poll(() => tab.locator("#timeline").getByText(`Answer to ${round} ${n}`).count(), {
          timeout: 8000,
        }).toBe(1);
      }
    }

    await new Promise((resolve) => setTimeout(resolve, SILENCE_MS));
    await everyTabWorks("later");

    const newest = await browser.newPage();
    await newest.goto(base);
    await newest.waitForTimeout(300);
    await newest.close({ runBeforeUnload: true });
    await everyTabWorks("after the tab that held the stream closed");
  },
);
