/** The real charts, journal and dispatcher, with a model and a tool in process. A round is one call of each. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Effect, Layer, ManagedRuntime } from "effect";
import { SqlClient } from "effect/sql/SqlClient";
import * as z from "zod";
import { openConversation, sendMessage } from "../../actors/operations/conversations.ts";
import { Preferences } from "../../actors/preferences.ts";
import { Writer } from "../../actors/writer.ts";
import { storedIn, vakLayer } from "../../cli/layers.ts";
import { type Script, scriptedModels } from "../../connectors/models/scripted.ts";
import { builtInTools, Toolbox } from "../../connectors/tools/registry.ts";
import { defineTool } from "../../connectors/tools/tool.ts";
import { brief } from "../support/scripts.ts";
import { median, repeat, type Row, timed } from "./measure.ts";

interface Plan {
  readonly rounds: number;
  readonly bytes: number;
  /** With briefs, the rounds are each child's. */
  readonly briefs?: object[];
  readonly thinkMs?: number;
}

interface Job extends Plan {
  readonly calls: number[];
  readonly done: (missing: string[]) => void;
  toolRuns: number;
  left: number;
}

export async function runtime(): Promise<Row[]> {
  const vak = await startRuntime();
  const w1 = () => timed(() => vak.tasks(1, 20, 200));
  for (const end = Date.now() + 2000; Date.now() < end;) await w1();

  const one = median(await repeat(21, w1)) / 20;
  const many = median(await repeat(3, () => timed(() => vak.tasks(200, 20, 200))));
  const long = await repeat(3, async () => {
    const before = await vak.bytes();
    const calls = await vak.tasks(1, 200, 2048);
    const gaps = calls.slice(1).map((at, index) => at - calls[index]);
    return {
      first: median(gaps.slice(0, 20)),
      last: median(gaps.slice(-20)),
      growth: await vak.bytes() - before,
    };
  });
  const w4 = () => timed(() => vak.children(50));
  await repeat(10, w4);
  const joined = median(await repeat(21, w4));
  const [together, inSequence] = [
    await timed(() => vak.children(4, 250)),
    await timed(() => vak.children(4, 250, true)),
  ];
  await vak.close();

  return [
    { measure: "W1: one task of 20 rounds", value: one, unit: "ms a round", target: 0.97 },
    {
      measure: "W2: 200 such tasks at once",
      value: 4e6 / many,
      unit: "rounds/s",
      target: 5600,
      atLeast: true,
    },
    {
      measure: "W3: 200 rounds of 2 KB, the first 20",
      value: median(long.map(({ first }) => first)),
      unit: "ms a round",
    },
    {
      measure: "W3: 200 rounds of 2 KB, the last 20",
      value: median(long.map(({ last }) => last)),
      unit: "ms a round",
      target: 0.95,
    },
    {
      measure: "W3: database growth",
      value: median(long.map(({ growth }) => growth)) / 1e6,
      unit: "MB",
      target: 0.67,
    },
    { measure: "W4: 50 children, then a join", value: joined, unit: "ms", target: 53 },
    {
      measure: "Four children at once against in sequence",
      value: inSequence / together,
      unit: "times as fast",
      target: 3,
      atLeast: true,
    },
    { measure: "Disk syncs a round, one task (needs strace)", value: syncsARound(), unit: "", target: 2.05 },
  ];
}

/** Each task is asked for in a conversation of its own and timed until its result is delivered there. */
async function startRuntime() {
  const home = mkdtempSync(join(tmpdir(), "vak-bench-"));
  let job: Job;

  const script: Script = ({ tools, messages }) => {
    if (tools.includes("start_task")) {
      return messages.length > 1
        ? { text: "On it." }
        : { calls: [{ name: "start_task", args: { title: "Job", instruction: "Work." } }] };
    }
    if (job.briefs && tools.includes("delegate")) {
      return messages.length > 1
        ? { text: "done" }
        : { calls: [{ name: "delegate", args: { briefs: job.briefs } }] };
    }
    job.calls.push(performance.now());
    const round = (messages.length - 1) / 2;
    const turn = round < job.rounds ? { calls: [{ name: "work", args: { round } }] } : { text: "done" };
    return job.thinkMs ? sleep(job.thinkMs, turn) : turn;
  };
  const work = defineTool({
    name: "work",
    description: "Returns random text.",
    args: z.object({ round: z.int() }),
    offeredTo: ["outcome", "child"],
    readOnly: true,
    activity: () => "Working",
    run: () =>
      Effect.sync(
        () => (job.toolRuns++, { text: randomBytes(job.bytes).toString("base64").slice(0, job.bytes) }),
      ),
  });
  // Budgets are enforced, at limits that this much work fits in.
  const limits = { task: { tokens: 1e9 }, day: { tokens: 1e12 } };
  const settings = { limits, concurrency: 200, models: [{ provider: "scripted", model: "bench" }] };
  const { runPromise: run, dispose } = ManagedRuntime.make(
    vakLayer(storedIn(home), { settings, secrets: {} }, scriptedModels(script)).pipe(
      Layer.provide(Layer.succeed(Toolbox, [...builtInTools, work])),
    ),
  );

  const access = await run(Preferences.useSync(({ owner }) => owner));
  await run(Writer.useSync((writer) =>
    writer.listen({
      committed: ({ entries }) => {
        for (const { event } of entries) {
          if (event.type === "task.delivered" && --job.left === 0) job.done(event.result.missing);
        }
      },
    })
  ));
  const ask = Effect.flatMap(
    openConversation(access),
    (id) => sendMessage({ id, access }, { text: "Work.", key: "k" }),
  );

  async function play(count: number, plan: Plan): Promise<number[]> {
    const { promise, resolve } = Promise.withResolvers<string[]>();
    job = { ...plan, calls: [], toolRuns: 0, left: count, done: resolve };
    const [missing] = await Promise.all([promise, ...Array.from({ length: count }, () => run(ask))]);
    assert.deepEqual([missing, job.toolRuns], [[], count * plan.rounds * (plan.briefs?.length ?? 1)]);
    return job.calls;
  }

  return {
    tasks: (count: number, rounds: number, bytes: number) => play(count, { rounds, bytes }),
    children(count: number, thinkMs = 0, inSequence = false) {
      const briefs = Array.from(
        { length: count },
        (_, index) => brief(`Part ${index}`, { after: inSequence && index > 0 ? [index - 1] : [] }),
      );
      return play(1, { rounds: 1, bytes: 200, briefs, thinkMs });
    },
    bytes: () =>
      run(
        SqlClient.use((sql) =>
          sql<
            { bytes: number }
          >`SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size`
        ),
      )
        .then(([row]) => row.bytes),
    close: () => dispose().then(() => rmSync(home, { recursive: true })),
  };
}

/** Counts the syncs between the first and last model call of one 200-round task, checkpoints included. */
function syncsARound(): number | undefined {
  const folder = mkdtempSync(join(tmpdir(), "vak-bench-"));
  const trace = join(folder, "trace");
  const strace = ["-f", "--seccomp-bpf", "-ttt", "-e", "trace=fsync,fdatasync", "-o", trace];
  const { error, stdout } = spawnSync("strace", [
    ...strace,
    Deno.execPath(),
    "run",
    "-A",
    import.meta.filename!,
  ], { encoding: "utf8" });
  const times = error
    ? []
    : Array.from(readFileSync(trace, "utf8").matchAll(/(\d+\.\d+) f(?:data)?sync\(/g), ([, at]) =>
      Number(at) * 1000);
  rmSync(folder, { recursive: true });
  if (error) return undefined;
  const [from, to] = JSON.parse(stdout);
  return times.filter((at) => at >= from && at <= to).length / 200;
}

if (import.meta.main) {
  const vak = await startRuntime();
  const calls = await vak.tasks(1, 200, 200);
  console.log(JSON.stringify([calls[0], calls[200]].map((at) => at + performance.timeOrigin)));
  await vak.close();
}
