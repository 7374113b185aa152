/** Follows a conversation until its reply and its tasks are done, and puts their questions to the person. */
import process from "node:process";
import { createInterface } from "node:readline/promises";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { DraftDelta, shapes, Update } from "../http/api/shapes.ts";
import { type Decision, hasEnded } from "../machines/task.ts";
import type { ConversationSnapshot } from "../machines/timeline.ts";
import { call, type Contact, request } from "./client.ts";
import type { Connection } from "./connection.ts";
import { Failure } from "./failure.ts";
import type { Report } from "./report.ts";
import { note, plain } from "./terminal.ts";

export function follow(connection: Connection, path: string, report: Report): Promise<ConversationSnapshot> {
  const asked = new Set<string>();
  const canAsk = Deno.stdin.isTerminal();
  let after = 0;

  return connection.use(async (server) => {
    const { body } = await request(server, `${path}/events`, { headers: { "Last-Event-ID": String(after) } });
    const events = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()) ??
      [];
    for await (const { event, data } of events) {
      if (event === "draft") {
        report.draft(DraftDelta.parse(JSON.parse(data)));
        continue;
      }
      const update = Update.parse(JSON.parse(data));
      const { snapshot } = update;
      after = update.order;
      report.update(update);

      for (const decision of snapshot.decisions.filter(({ id }) => !asked.has(id))) {
        asked.add(decision.id);
        note(
          [decision.question, ...decision.options.map((option, index) => `  ${index + 1}. ${option}`)].join(
            "\n",
          ),
        );
        if (canAsk) await answer(server, decision);
        else {note(
            connection.isOwn ? "Run vak to answer this in the browser." : `Answer this at ${server.url}`,
          );}
      }

      // With no server and no terminal, nobody could answer.
      const stuck = (state: string): boolean => connection.isOwn && !canAsk && state === "waiting";
      const delivered = (resultId: string | null): boolean => !resultId || report.results.has(resultId);
      const done = snapshot.tasks.every((task) =>
        (hasEnded(task) && delivered(task.resultId)) || stuck(task.state)
      );
      if (done && snapshot.state !== "replying") return snapshot;
    }
    throw new Error("The server closed the stream.");
  });
}

async function answer(server: Contact, { id, fingerprint, options }: Decision): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  let typed = "";
  while (!typed) typed = plain(await terminal.question("> ")).trim();
  terminal.close();
  const body = JSON.stringify({ fingerprint, answer: options[Number(typed) - 1] ?? typed });
  await call(server, shapes.Task, `/api/decisions/${id}`, { method: "POST", body }).catch((error) => {
    if (!(error instanceof Failure)) throw error;
    note(error.message);
  });
}
