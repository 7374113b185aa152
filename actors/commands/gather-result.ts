/** Makes a task's result from its closing text, and judges it by its journal, its children's reports and the disk. */
import { Effect } from "effect";
import type { Access, Actor } from "../../machines/actor.ts";
import type { FileChange } from "../../machines/brief.ts";
import { reportsOf, sourcesOf, stagedOf, termsOf, workSoFar } from "../../machines/details.ts";
import type { Answer } from "../../machines/events.ts";
import { checkCriteria, checkDeliverables, missing, sendsOf } from "../../machines/evidence.ts";
import { partId } from "../../machines/ids.ts";
import { textOf } from "../../machines/model.ts";
import { notices } from "../../machines/notices.ts";
import { namedFiles, requiredFiles } from "../../machines/wording.ts";
import { missingParts } from "../../machines/parts.ts";
import { readBlob } from "../../storage/blobs.ts";
import { readEvents } from "../../storage/journal.ts";
import type { Services } from "../services.ts";
import { discardDrafts, toolContextOf } from "../tool-context.ts";
import { absentFiles } from "./named-files.ts";

export const gatherResult = Effect.fnUntraced(
  function* (task: Actor): Effect.fn.Return<Answer, never, Services> {
    const { title, revision: taskRevision, result: earlier, children } = task.snapshot.context;
    const events = yield* readEvents(task);
    const since = events.findLast(({ type }) => type === "task.revised")?.seq ?? 0;
    const ending = events.findLast((event) =>
      event.type === "model.replied" || event.type === "budget.declined"
    );
    const closing = ending?.type === "model.replied" ? ending.reply : undefined;
    const markdown = closing ? textOf(closing) : workSoFar(events) || "No answer had been written yet.";

    const [{ deliverables, criteria }, sources, reports, staged] = [
      termsOf(events),
      sourcesOf(events),
      reportsOf(events),
      stagedOf(events),
    ];
    const written = [
      ...sources.filter(({ kind }) => kind === "written").map(({ address }) => address),
      ...staged.map(({ path }) => path),
    ];
    const named = [...deliverables.flatMap(namedFiles), ...criteria.flatMap(requiredFiles)];
    const absent = named.length > 0 ? yield* absentFiles(yield* toolContextOf(task), named, written) : [];
    const evidence = { since, sends: sendsOf(events), files: new Set(named).difference(new Set(absent)) };
    const checks = [...checkDeliverables(deliverables, evidence), ...checkCriteria(criteria, evidence)];
    const unfinished = !closing ? [notices.outOfBudget] : closing.cut ? [notices.cut] : [];
    if (children > 0) yield* discardDrafts(task.id);

    return {
      type: "result.published",
      result: {
        id: partId(task.id, "r1"),
        kind: staged.length > 0 ? "change" : "document",
        revision: (earlier?.revision ?? 0) + 1,
        taskRevision,
        title,
        markdown,
        sources,
        checks,
        parts: reports.map(({ text: _text, sources: _sources, staged: _staged, ...part }) => part),
        change: staged.length > 0 ? { files: staged, diff: yield* diffOf(task.access, staged) } : undefined,
        missing: [
          ...unfinished,
          ...missingParts(events).map(({ title, problems }) =>
            `“${title}” is missing. ${problems.join(" ")}`
          ),
          ...missing(checks, evidence, markdown),
        ],
      },
    };
  },
);

/** Lines that may differ in one file before its diff is given up, which bounds the time that it takes. */
const LONGEST_EDIT = 3000;

const diffOf = Effect.fnUntraced(function* (access: Access, changes: readonly FileChange[]) {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = yield* Effect.promise(() => import("diff"));
  const patches = [];
  for (const { path, before, after } of changes) {
    const [old = "", now = ""] = yield* Effect.forEach(
      [before, after],
      (blob) => blob ? Effect.map(readBlob(access, blob), String) : Effect.succeed(""),
    );
    const names = [before ? `a/${path}` : "/dev/null", after ? `b/${path}` : "/dev/null"] as const;
    const options = { context: 3, maxEditLength: LONGEST_EDIT, headerOptions: FILE_HEADERS_ONLY };
    const patch = /[\0\uFFFD]/.test(old + now)
      ? undefined
      : createTwoFilesPatch(...names, old, now, undefined, undefined, options);
    patches.push(patch ?? `Files ${names.join(" and ")} differ, and are too long to compare or not text.\n`);
  }
  return patches.join("");
});
