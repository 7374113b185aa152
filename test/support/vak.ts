/** A whole Vak in this process: real charts, database and routes, with a scripted model. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Clock, Effect, Layer, ManagedRuntime, References } from "effect";
import { SqlClient } from "effect/sql/SqlClient";
import { onTestFinished } from "vitest";
import * as z from "zod";
import { storedIn, vakLayer } from "../../cli/layers.ts";
import { VirtualTime } from "../../cli/prove/virtual-time.ts";
import { piModels } from "../../connectors/models/pi-models.ts";
import { type Script, scriptedModels, type ScriptedRequest } from "../../connectors/models/scripted.ts";
import { builtInTools, Toolbox } from "../../connectors/tools/registry.ts";
import type { Tool } from "../../connectors/tools/tool.ts";
import { createApp } from "../../http/app.ts";
import type { SettingsPatch } from "../../machines/settings.ts";
import { clientOf, TOKEN } from "./client.ts";

export interface Options {
  /** Without a script, models are reached over HTTP through the real connector. */
  script?: Script;
  home?: string;
  window?: number;
  tools?: Tool[];
  /** As if from the environment. */
  settings?: SettingsPatch;
  publicUrl?: string;
  host?: string;
  /** US dollars a million tokens. */
  price?: { input: number; output: number };
  /** Replaces the clock, the sandbox and the like. */
  layer?: Layer.Layer<never>;
}

export async function startVak(
  { script, home = temporaryFolder(), window, tools = [], ...options }: Options = {},
) {
  const requests: ScriptedRequest[] = [];
  const models = script
    ? scriptedModels((request) => (requests.push(request), script(request)), { window, price: options.price })
    : piModels;
  const settings = {
    ...script && { models: [{ provider: "scripted", model: "first" }] },
    ...options.settings,
  };
  const runtime = ManagedRuntime.make(
    vakLayer(storedIn(home), { settings, secrets: {} }, models).pipe(
      Layer.provide(Layer.succeed(Toolbox, [...builtInTools, ...tools])),
      Layer.provideMerge(options.layer ?? Layer.empty),
      Layer.provide(Layer.succeed(References.MinimumLogLevel, "None")),
    ),
  );
  const closing = new AbortController();
  const close = () => (closing.abort(), runtime.dispose());
  onTestFinished(close);
  await runtime.runPromise(Effect.void);

  const app = createApp({
    run: runtime.runPromise,
    assets: { path: "/assets/test", files: new Map([["app.js", new Uint8Array(1)]]) },
    tokens: [TOKEN],
    host: options.host ?? "127.0.0.1",
    publicUrl: options.publicUrl ? new URL(options.publicUrl) : undefined,
    closing: closing.signal,
    version: "test",
  });

  return {
    ...clientOf((path, init) => app.request(path, init)),
    app,
    home,
    requests,
    close,
    run: runtime.runPromise,
    sql: (text: string) => runtime.runPromise(SqlClient.use((sql) => sql.unsafe(text))),
    putFile: (path: string, content: string | Uint8Array) => putFile(home, path, content),
  };
}

export function putFile(home: string, path: string, content: string | Uint8Array) {
  mkdirSync(dirname(join(home, "files", path)), { recursive: true });
  writeFileSync(join(home, "files", path), content);
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "vak-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A tool for both kinds of agent that takes `{n}` and answers with what `run` resolves to. */
export function testTool(
  name: string,
  run: (n: number, signal: AbortSignal) => string | Promise<string>,
  readOnly = true,
): Tool {
  return {
    name,
    description: "A tool for tests.",
    args: z.object({ n: z.number().default(0) }),
    offeredTo: ["conversation", "outcome"],
    readOnly,
    effect: () => "repeatable",
    activity: ({ n }) => `Running ${name} ${n}`,
    run: ({ n }) => Effect.promise(async (signal) => ({ text: await run(n, signal) })),
  };
}

/** A clock for `layer` that stands still until the test moves it. */
export function stillClock() {
  const time = new VirtualTime();
  return { time, layer: Layer.succeed(Clock.Clock, time.clock(() => true)) };
}
