/** `vak ask`: one message, then everything that comes of it. */
import { basename } from "node:path";
import { shapes } from "../http/api/shapes.ts";
import { call, type Contact } from "./client.ts";
import type { Config } from "./config.ts";
import { Connection } from "./connection.ts";
import { Failure } from "./failure.ts";
import { follow } from "./follow.ts";
import { Report } from "./report.ts";
import { untilToldToStop } from "./signals.ts";
import { note } from "./terminal.ts";

export interface AskOptions {
  readonly file?: readonly string[];
  readonly json?: boolean;
}

export async function ask(
  config: Config,
  words: string,
  { file = [], json = false }: AskOptions,
): Promise<number> {
  const text = words === "-" ? await new Response(Deno.stdin.readable).text() : words;
  if (!text.trim() && file.length === 0) {
    throw new Failure('The message is empty. Try: vak ask "What is in my files?"', 2);
  }
  const files = await Promise.all(file.map(load));

  const connection = new Connection(config);
  const interrupted = untilToldToStop().then(() => {
    note(
      `\nThe work is saved, and ${
        connection.isOwn ? "goes on when Vak next runs" : "goes on in the background"
      }.`,
    );
    return 130;
  });
  try {
    return await Promise.race([converse(connection, text, files, json), interrupted]);
  } finally {
    await connection.close();
  }
}

async function converse(
  connection: Connection,
  text: string,
  files: readonly File[],
  json: boolean,
): Promise<number> {
  const { id } = await connection.use((server) =>
    call(server, shapes.Created, "/api/conversations", { method: "POST" })
  );
  const path = `/api/conversations/${id}`;
  await connection.use((server) => send(server, path, text, files));

  const report = new Report(json);
  const { state, tasks } = await follow(connection, path, report);
  if (json) {
    console.log(
      JSON.stringify(await connection.use((server) => call(server, shapes.Conversation, path)), null, 2),
    );
  }
  if (state === "failed" || tasks.some((task) => ["failed", "partial", "stopped"].includes(task.state))) {
    return 1;
  }
  return state === "idle" && tasks.every((task) => task.state === "complete") ? 0 : 3;
}

async function send(server: Contact, path: string, text: string, files: readonly File[]): Promise<void> {
  const attachments = [];
  for (const file of files) {
    const body = new FormData();
    body.set("file", file);
    attachments.push((await call(server, shapes.Created, "/api/attachments", { method: "POST", body })).id);
  }
  await call(server, shapes.Created, `${path}/messages`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "Idempotency-Key": "first" },
    body: JSON.stringify({ text, attachments }),
  });
}

async function load(path: string): Promise<File> {
  const bytes = await Deno.readFile(path).catch((error: Error) => {
    throw new Failure(
      `Cannot read ${path}: ${error.message.split(" (os error")[0]}. Check the path after --file.`,
      2,
    );
  });
  return new File([bytes], basename(path));
}
