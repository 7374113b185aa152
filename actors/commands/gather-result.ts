/** Makes a task's result from its closing text, and judges it by its journal and the disk. */
import { statSync } from "node:fs";
import { basename } from "node:path";
import { Effect } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import { onDisk } from "../../connectors/tools/workspace.ts";
import type { Actor } from "../../machines/actor.ts";
import { sourcesOf, workSoFar } from "../../machines/details.ts";
import type { Answer } from "../../machines/events.ts";
import { checkDeliverables, missing, namedFiles, sendsOf } from "../../machines/evidence.ts";
import { partId } from "../../machines/ids.ts";
import { textOf } from "../../machines/model.ts";
import { notices } from "../../machines/notices.ts";
import { Home } from "../../storage/home.ts";
import { readEvents } from "../../storage/journal.ts";

export const gatherResult = Effect.fnUntraced(
  function* (task: Actor): Effect.fn.Return<Answer, never, SqlClient | Home> {
    const events = yield* readEvents(task);
    const deliverables = events.find((event) => event.type === "task.requested")?.assignment.deliverables ??
      [];
    const ending = events.findLast((event) =>
      event.type === "model.replied" || event.type === "budget.declined"
    );
    const closing = ending?.type === "model.replied" ? ending.reply : undefined;
    const markdown = closing ? textOf(closing) : workSoFar(events) || "No answer had been written yet.";

    const sources = sourcesOf(events);
    const written = sources.filter(({ kind }) => kind === "written").map(({ address }) => address);
    const files = yield* Effect.filter(deliverables.flatMap(namedFiles), (name) => exists(name, written));
    const evidence = { sends: sendsOf(events), files: new Set(files) };
    const checks = checkDeliverables(deliverables, evidence);
    const unfinished = !closing ? [notices.outOfBudget] : closing.cut ? [notices.cut] : [];

    const { title, revision } = task.snapshot.context;
    const gaps = [...unfinished, ...missing(checks, evidence, markdown)];
    return {
      type: "result.published",
      result: {
        id: partId(task.id, "r1"),
        kind: "document",
        revision,
        title,
        markdown,
        sources,
        checks,
        missing: gaps,
      },
    };
  },
);

/** A bare name also counts in whichever folder the task wrote it. */
const exists = Effect.fnUntraced(function* (name: string, written: readonly string[]) {
  const { files } = yield* Home;
  for (const path of [name, ...written.filter((path) => basename(path) === name)]) {
    const isFile = onDisk(
      files,
      path,
      ({ real }) => Promise.resolve(statSync(real, { throwIfNoEntry: false })?.isFile()),
    );
    if (yield* Effect.orElseSucceed(isFile, () => false)) return true;
  }
  return false;
});
