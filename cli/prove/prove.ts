/** `vak prove`: crashes Vak at every boundary, then at random, then for real, and counts what went wrong. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { Failure } from "../failure.ts";
import { untilToldToStop } from "../signals.ts";
import { openCases, type PlayCase } from "./cases.ts";
import { type Fault, FAULT_KINDS } from "./faults.ts";
import { scenarios } from "./scenarios.ts";

export interface Plan {
  readonly crashes: number;
  readonly kills: number;
  readonly seed: number;
}

export interface Tally {
  runs: number;
  crashes: number;
  kills: number;
  readonly faults: (Fault & { readonly case: string })[];
}

const FAULTS_SHOWN = 10;

export async function prove(
  options: { crashes?: string; kills?: string; seed?: string; case?: string },
): Promise<number> {
  const plan = {
    crashes: count("crashes", options.crashes, 10_000),
    kills: count("kills", options.kills, 100),
    seed: count("seed", options.seed, Math.floor(Math.random() * 1e9)),
  };
  const folder = mkdtempSync(join(tmpdir(), "vak-prove-"));
  try {
    const playCase = await openCases(folder);
    const proof = options.case ? replay(playCase, options.case) : proveAll(playCase, plan);
    return await Promise.race([proof, untilToldToStop().then(() => 130)]);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Every boundary of every scenario is always tried. Random runs then make up the numbers. */
export async function runProof(
  playCase: PlayCase,
  { crashes, kills, seed }: Plan,
  onRun: (tally: Tally) => void,
): Promise<Tally> {
  const tally: Tally = { runs: 0, crashes: 0, kills: 0, faults: [] };
  async function run(name: string, counter: "crashes" | "kills"): Promise<number> {
    const outcome = await playCase(name);
    tally.runs++;
    tally[counter] += outcome.crashes;
    tally.faults.push(...outcome.faults.map((fault) => ({ ...fault, case: name })));
    onRun(tally);
    return outcome.crashes;
  }

  for (const { name, only } of scenarios) {
    if (only !== "killed") {
      for (let boundary = 1; await run(`${name}:${boundary}`, "crashes") > 0;) boundary++;
    } else if (kills > 0) await run(`${name}:${seed}`, "kills");
  }
  for (let next = seed; tally.crashes < crashes; next++) await run(`random:${next}`, "crashes");
  for (let next = seed; tally.kills < kills; next++) await run(`kill:${next}`, "kills");
  return tally;
}

async function proveAll(playCase: PlayCase, plan: Plan): Promise<number> {
  console.log(
    `Crashing Vak through ${scenarios.length} scenarios, in a throwaway home, with seed ${plan.seed}.`,
  );
  const [live, began] = [Deno.stderr.isTerminal(), Date.now()];
  let shownAt = began;
  const tally = await runProof(playCase, plan, (tally) => {
    if (Date.now() - shownAt < (live ? 100 : 5000)) return;
    shownAt = Date.now();
    process.stderr.write(
      `${live ? "\r" : ""}${summary(tally)}, ${tally.faults.length} faults${live ? "" : "\n"}`,
    );
  });
  if (live) process.stderr.write("\r\x1b[K");

  console.log(`\n${summary(tally)}, in ${Math.round((Date.now() - began) / 1000)} s\n`);
  for (const kind of FAULT_KINDS) {
    console.log(`  ${kind.padEnd(20)}${tally.faults.filter((fault) => fault.kind === kind).length}`);
  }
  for (const fault of tally.faults.slice(0, FAULTS_SHOWN)) {
    console.log(`\n${fault.kind}: ${fault.detail}\n  vak prove --case ${fault.case}`);
  }
  return tally.faults.length > 0 ? 1 : 0;
}

async function replay(playCase: PlayCase, name: string): Promise<number> {
  const { faults } = await playCase(name, console.log);
  console.log(`\n${faults.map(({ kind, detail }) => `${kind}: ${detail}`).join("\n") || "No faults."}`);
  return faults.length > 0 ? 1 : 0;
}

function summary({ runs, crashes, kills }: Tally): string {
  return `${crashes.toLocaleString("en")} simulated crashes and ${kills.toLocaleString("en")} real kills in ${
    runs.toLocaleString("en")
  } runs`;
}

function count(flag: string, given: string | undefined, usual: number): number {
  if (given === undefined) return usual;
  if (/^\d{1,9}$/.test(given)) return Number(given);
  throw new Failure(`--${flag} takes a whole number of up to nine digits, not "${given}".`, 2);
}
