/** A repository with one wrong file, and a task whose helper mends it. */
import { execFileSync } from "node:child_process";
import { brief, call, turns } from "./scripts.ts";
import { putFile } from "./vak.ts";

export const GREETING = "site/greeting.txt";

export function putRepository(home: string) {
  putFile(home, GREETING, "Helo\n");
  execFileSync("git", ["init", "-q"], { cwd: `${home}/files/site` });
}

export const mendingBrief = brief("Spelling", { paths: [GREETING], check: `grep Hello ${GREETING}` });

export const mending = turns(
  call("write_file", { path: GREETING, content: "Hello\n```\n<img src=x>\n" }),
  { text: "Mended." },
);
