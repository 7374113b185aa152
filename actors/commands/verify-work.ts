/** Judges a child's work by what really changed and by its check, which the runtime runs itself. */
import { posix } from "node:path";
import { Effect, Result, type Scope } from "effect";
import { undeliveredIn } from "../../connectors/tools/drafts/delivery.ts";
import { runOnEdits } from "../../connectors/tools/drafts/draft-command.ts";
import { type Edit, editsIn, prepareDraft } from "../../connectors/tools/drafts/draft.ts";
import { isInRepository } from "../../connectors/tools/drafts/landing.ts";
import { MAX_FILE_BYTES, megabytes } from "../../connectors/tools/limits.ts";
import type { Rejected, ToolContext } from "../../connectors/tools/tool.ts";
import type { Access, Actor } from "../../machines/actor.ts";
import type { Brief, CheckRun, FileChange, Report } from "../../machines/brief.ts";
import { sourcesOf } from "../../machines/details.ts";
import type { Answer } from "../../machines/events.ts";
import { textOf } from "../../machines/model.ts";
import { notices } from "../../machines/notices.ts";
import { promisedFiles } from "../../machines/wording.ts";
import { putBlob } from "../../storage/blobs.ts";
import type { Home } from "../../storage/home.ts";
import { readEvents } from "../../storage/journal.ts";
import type { Services } from "../services.ts";
import { toolContextOf } from "../tool-context.ts";
import { untilSaved } from "../until-saved.ts";
import { absentFiles } from "./named-files.ts";

const CHECK_SECONDS = 600;
const OUTPUT_KEPT = 4000;

type Findings = Pick<Report, "problems" | "check" | "staged"> & { readonly lands?: FileChange[] };

export const verifyWork = Effect.fnUntraced(
  function* (child: Actor): Effect.fn.Return<Answer, never, Services | Scope.Scope> {
    const events = yield* readEvents(child, { types: ["child.briefed", "tool.finished", "model.replied"] });
    const brief = events.find((event) => event.type === "child.briefed")?.brief;
    const closing = events.findLast((event) => event.type === "model.replied")?.reply;
    if (!brief || !closing) return yield* Effect.die(`${child.id} has no brief or no closing text.`);

    const text = textOf(closing);
    const examined: Result.Result<Findings, { message: string }> = closing.cut
      ? Result.fail({ message: notices.cut })
      : yield* Effect.result(examine(child, brief, text));
    const { lands, ...findings } = Result.getOrElse(
      examined,
      ({ message }): Findings => ({ problems: [message], staged: [] }),
    );
    const sources = sourcesOf(events).filter(({ kind }) => kind !== "written");
    const { id, title, revision } = child.snapshot.context;
    const outcome = findings.problems.length === 0 ? "done" : "failed";
    return {
      type: "work.verified",
      report: { child: id, title, revision, outcome, text, sources, ...findings },
      lands,
    };
  },
);

const examine = Effect.fnUntraced(
  function* (
    child: Actor,
    brief: Brief,
    closing: string,
  ): Effect.fn.Return<Findings, Rejected, Services | Scope.Scope> {
    const promised = promisedFiles(brief.output, closing, child.snapshot.context.grant);
    if (child.snapshot.context.grant.paths.length + promised.length === 0 && !brief.check) {
      return { problems: [], staged: [] };
    }

    const context = yield* toolContextOf(child);
    const { draft } = context;
    if (!draft) return yield* Effect.die(`${child.id} has no draft.`);
    const writes = draft.paths.length > 0;
    const edits = writes ? yield* Effect.andThen(prepareDraft(context, draft), editsIn(draft)) : [];
    const { links, folders } = writes
      ? yield* undeliveredIn(context.folder, draft)
      : { links: [], folders: [] };
    if (links.length > 0) {
      const problem = `Links cannot be made, changed or removed. Put back as it was: ${
        links.slice(0, 20).join(", ")
      }.`;
      return { problems: [problem], staged: [] };
    }
    const kept = promised.filter((name) =>
      !edits.some(({ path, after }) => !after && `/${path}`.endsWith(`/${posix.normalize(name)}`))
    );
    const absent = yield* absentFiles(context, kept, edits.map(({ path }) => path));
    const check = brief.check ? yield* runCheck(context, edits, brief.check) : undefined;

    const problems = [
      ...absent.map((path) => `${path} does not exist.`),
      ...edits.filter(({ after }) => (after?.length ?? 0) > MAX_FILE_BYTES).map(({ path }) =>
        `${path} is over ${megabytes(MAX_FILE_BYTES)}.`
      ),
      ...check?.ok === false ? [`Its check failed: ${check.command}`] : [],
      ...check?.ok === false && folders.length > 0
        ? [`It ran without what is never delivered: ${folders.slice(0, 20).join(", ")}.`]
        : [],
    ];
    return problems.length > 0
      ? { problems, check, staged: [] }
      : { problems, check, ...yield* accept(child.access, context, edits) };
  },
);

function runCheck(
  context: ToolContext,
  edits: readonly Edit[],
  command: string,
): Effect.Effect<CheckRun, Rejected> {
  if (!context.draft) return Effect.die("Only a draft is checked.");
  return Effect.map(
    runOnEdits(context, context.draft, edits, { command, seconds: CHECK_SECONDS }),
    ({ ok, text }) => {
      const output = text.length > OUTPUT_KEPT
        ? `${text.slice(0, OUTPUT_KEPT / 4)}\n…\n${text.slice(-OUTPUT_KEPT * 0.75)}`
        : text;
      return { command, ok, output: output.toWellFormed() };
    },
  );
}

/** Inside a git repository edits are staged for the person. Anywhere else they land. */
const accept = Effect.fnUntraced(function* (access: Access, context: ToolContext, edits: readonly Edit[]) {
  const { staged = [], direct = [] } = Object.groupBy(
    edits,
    ({ path }) => isInRepository(context.folder, path) ? "staged" : "direct",
  );
  const store = (some: Edit[]): Effect.Effect<FileChange[], never, Home> =>
    Effect.forEach(some, (edit) => stored(access, edit), { concurrency: 8 });
  return { staged: yield* store(staged), lands: yield* store(direct) };
});

const stored = Effect.fnUntraced(
  function* (access: Access, { path, before, after, mode }: Edit): Effect.fn.Return<FileChange, never, Home> {
    const blobOf = (bytes: Uint8Array | undefined): Effect.Effect<string | null, never, Home> =>
      bytes ? untilSaved(putBlob(access, bytes)) : Effect.succeed(null);
    return { path, mode, before: yield* blobOf(before), after: yield* blobOf(after) };
  },
);
