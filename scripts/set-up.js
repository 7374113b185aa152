// Makes a fresh clone ready with only Node and npm: installs the packages when the lock file changed, then builds.
import { execFileSync, execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";

const STAMP = "node_modules/.installed-lock";

// As the `prepare` step of an install, npm has just put the packages in place.
const installing = process.env.npm_lifecycle_event === "prepare" && existsSync("node_modules/esbuild");
const lock = existsSync("package-lock.json")
  ? createHash("sha256").update(readFileSync("package-lock.json")).digest("hex")
  : "";

if (!installing && !(existsSync(STAMP) && readFileSync(STAMP, "utf8") === lock)) {
  console.error("Installing packages…");
  const env = { ...process.env, npm_config_global: "false", npm_config_dry_run: "false" };
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error --prefix .", {
    stdio: [0, 2, 2],
    env,
  });
}
writeFileSync(STAMP, lock);

const deno = createRequire(import.meta.url)("deno/install_api.cjs").runInstall();
execFileSync(deno, ["run", "--allow-all", "scripts/build.ts"], { stdio: [0, 2, 2] });
