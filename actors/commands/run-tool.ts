/** Acts: runs one of the model's calls, and turns what the tool gives into an event. */
import { Effect } from "effect";
import { Toolbox } from "../../connectors/tools/registry.ts";
import type { Rejected } from "../../connectors/tools/tool.ts";
import type { Actor } from "../../machines/actor.ts";
import type { Answer } from "../../machines/events.ts";
import { searchKeyName } from "../../machines/settings.ts";
import type { Assignment } from "../../machines/tool.ts";
import { findCall } from "../../machines/transcript.ts";
import { Home } from "../../storage/home.ts";
import { newId } from "../../storage/ids.ts";
import { readEvents } from "../../storage/journal.ts";
import { Preambles } from "../preambles.ts";
import { profileOf } from "../preferences.ts";
import type { Services } from "../services.ts";
import { Transcripts } from "../transcripts.ts";
import { untilSaved } from "../until-saved.ts";
import { type Finished, keepContent, readOn } from "./long-results.ts";
import { resolveCall } from "./resolve-call.ts";

export function runTool(actor: Actor, call: string): Effect.Effect<Answer, never, Services> {
  return Effect.catch(
    attempt(actor, call),
    ({ message }) =>
      Effect.succeed<Answer>({ type: "tool.finished", call, failed: true, text: `Rejected: ${message}` }),
  );
}

const attempt = Effect.fnUntraced(
  function* (actor: Actor, call: string): Effect.fn.Return<Answer, Rejected, Services> {
    const entry = findCall(yield* (yield* Transcripts).of(actor), call);
    if (!entry) return yield* Effect.die(`${actor.id} has no call ${call}.`);
    const { tool, args } = yield* Effect.fromResult(resolveCall(yield* Toolbox, actor.kind, entry.call));

    const { settings: { allowHosts, search }, secrets } = yield* profileOf(actor.access);
    const output = yield* tool.run(args, {
      folder: (yield* Home).files,
      allowHosts,
      search: { ...search, key: secrets[searchKeyName(search.provider)] },
    });

    if ("ask" in output) return { type: "tool.asked", call, question: output.ask };
    const finished = "start" in output
      ? orderTask(actor, output.start)
      : "more" in output
      ? readOn(actor, output.more)
      : keepContent(actor, output);
    return { type: "tool.finished", call, ...yield* finished };
  },
);

/** The task gets the person's own words of this turn, whatever the model made of them. */
const orderTask = Effect.fnUntraced(
  function* (conversation: Actor, assignment: Assignment): Effect.fn.Return<Finished, never, Services> {
    const { answered, seen } = conversation.snapshot.context;
    const messages = yield* readEvents(conversation, {
      after: answered,
      upTo: seen,
      types: ["message.received"],
    });
    const { settings } = yield* profileOf(conversation.access);
    const task = {
      id: newId("t"),
      owner: conversation.id,
      assignment,
      said: messages.map(({ text, attachments }) => ({ text, attachments })),
      ladder: settings.models,
      zone: settings.timezone,
      preamble: yield* untilSaved((yield* Preambles).current(conversation.access, "outcome")),
    };
    return {
      task,
      text: `Started task ${task.id}. Its result will appear in this conversation when it is ready.`,
    };
  },
);
