/** Runs a process within limits on time and output, and ends everything that it started. */
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import process from "node:process";
import { Effect } from "effect";
import { Rejected } from "../tool.ts";
import { errorCode } from "../workspace.ts";
import type { Launch } from "./sandbox.ts";

const OUTPUT_BYTES = 5 * 1024 * 1024;

/** How long output is still read after the end. A stray process could hold the pipe open for ever. */
const LINGER_MS = 500;

export interface Ended {
  readonly ok: boolean;
  readonly text: string;
}

export function runProcess(
  { program, args, cwd, env }: Launch,
  seconds: number,
): Effect.Effect<Ended, Rejected> {
  return Effect.callback((resume) => {
    const child = spawn(program, args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    const chunks: Uint8Array[] = [];
    let size = 0;
    let cutShort: string | undefined;

    function end(why?: string): void {
      cutShort ??= why;
      try {
        if (child.pid) process.kill(Deno.build.os === "windows" ? child.pid : -child.pid, "SIGKILL");
      } catch (error) {
        if (errorCode(error) !== "ESRCH") throw error;
      }
    }

    const timer = setTimeout(
      () => end(`It was ended at its time limit of ${seconds} seconds.`),
      seconds * 1000,
    );
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on("data", (chunk: Uint8Array) => {
        if (size <= OUTPUT_BYTES) chunks.push(chunk);
        size += chunk.length;
        if (size > OUTPUT_BYTES && !cutShort) {
          end("It was ended after 5 MB of output. Send long output to a file.");
        }
      });
    }

    const closed = new Promise<void>((resolve) => {
      child.on("close", () => resolve()).on("error", () => resolve()).on("exit", () => {
        end();
        setTimeout(resolve, LINGER_MS);
      });
    }).finally(() => clearTimeout(timer));

    child.on(
      "error",
      ({ message }) => resume(new Rejected({ message: `The command could not start: ${message}.` })),
    );
    child.on("exit", async (code, signal) => {
      await closed;
      const output = Buffer.concat(chunks).toString().trimEnd() || "(no output)";
      resume(
        Effect.succeed({
          ok: code === 0 && !cutShort,
          text: `${cutShort ?? `Exit code ${code ?? signal}.`}\n${output}`,
        }),
      );
    });

    return Effect.promise(() => (end(), closed));
  });
}
