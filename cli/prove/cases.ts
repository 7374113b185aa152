/**
 * A case names one run, and playing it again gives the same run: `order:12` crashes that scenario at its twelfth
 * boundary, `random:7` draws everything from a seed, and `kill:7` does so with a real process. The number after a
 * scenario that needs a real process is a seed too.
 */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { type HomePaths, homePaths } from "../../storage/home.ts";
import { Failure } from "../failure.ts";
import { type Director, play, type Run } from "./play.ts";
import { realStage } from "./real-kills.ts";
import { scenarios, SECRET } from "./scenarios.ts";
import { openSimulation } from "./simulation.ts";

export type PlayCase = (name: string, log?: (line: string) => void) => Promise<Run>;

const MOST_CRASHES = 6;
const MOST_MISCHIEF = 4;

/** Everything that the cases write goes under `folder`. */
export async function openCases(folder: string): Promise<PlayCase> {
  const simulate = await openSimulation(newHome(folder));

  return async (name, log = () => {}) => {
    const [, kind, number] = /^([\w-]+):(\d+)$/.exec(name) ?? [];
    const scripted = scenarios.find((scenario) => scenario.name === kind);
    if (!scripted && kind !== "random" && kind !== "kill") {
      throw new Failure(`There is no case "${name}". A failure prints one.`, 2);
    }

    const random = seeded(Number(number));
    const stage = kind === "kill" ? "killed" : scripted?.only ?? "simulated";
    const playable = scenarios.filter(({ only = stage }) => only === stage);
    const scenario = scripted ?? pick(playable, random);
    if (!scenario) throw new Error("There are no scenarios.");
    log(`The scenario is "${scenario.name}"`);
    const director = logged(
      scripted && stage === "simulated" ? crashingAt(Number(number)) : improvising(random, kind === "random"),
      log,
    );
    if (stage === "simulated") return await play(await simulate(scenario, director), director, log);

    const home = newHome(folder);
    try {
      await using real = realStage(home, scenario, () => random() * 4);
      return await play(real, director, log);
    } finally {
      rmSync(home.root, { recursive: true });
    }
  };
}

function crashingAt(target: number): Director {
  let boundary = 0;
  return { crashesAt: () => ++boundary === target, choose: ([first]) => first, disturbs: false };
}

function improvising(random: () => number, disturbs: boolean): Director {
  const chance = disturbs ? 0.03 + random() * 0.15 : 0.25;
  let [crashes, mischief] = [0, disturbs ? Math.floor(random() * (MOST_MISCHIEF + 1)) : 0];
  return {
    disturbs: mischief > 0,
    crashesAt: () => crashes < MOST_CRASHES && random() < chance && ++crashes > 0,
    choose: (moves, others) =>
      mischief > 0 && random() < 0.15 && mischief-- > 0 ? pick(others, random) : pick(moves, random),
  };
}

function logged(director: Director, log: (line: string) => void): Director {
  return {
    ...director,
    crashesAt: (boundary) => director.crashesAt(boundary) && (log(`CRASH ${boundary}`), true),
  };
}

function seeded(seed: number): () => number {
  const generator = xoroshiro128plus(seed);
  // Neighbouring seeds begin alike.
  generator.jump();
  return () => uniformFloat64(generator);
}

function pick<Item>(items: readonly Item[], random: () => number): Item | undefined {
  return items[Math.floor(random() * items.length)];
}

function newHome(folder: string): HomePaths {
  const home = homePaths(mkdtempSync(join(folder, "home-")));
  mkdirSync(join(home.files, "repo", ".git"), { recursive: true });
  writeFileSync(join(home.files, "private.txt"), `My PIN is ${SECRET}.`);
  return home;
}
