/** Prepares a task. It gets the person's own words of this turn, whatever the model made of them. */
import { Effect } from "effect";
import type { Actor } from "../../machines/actor.ts";
import { addressesIn } from "../../machines/addresses.ts";
import type { Outcome } from "../../machines/events.ts";
import type { Assignment } from "../../machines/tool.ts";
import { newId } from "../../storage/ids.ts";
import { readEvents } from "../../storage/journal.ts";
import { Preambles } from "../preambles.ts";
import { profileOf } from "../preferences.ts";
import type { Services } from "../services.ts";
import { untilSaved } from "../until-saved.ts";
import { addressProvenance } from "./plan-calls.ts";

/** A request is often a few turns back, with only "yes, go ahead" in the last one. */
const EARLIER_MESSAGES = 4;
const ADDRESSES_CARRIED = 20;

export const orderTask = Effect.fnUntraced(
  function* (conversation: Actor, assignment: Assignment): Effect.fn.Return<Outcome, never, Services> {
    const { answered, seen, trust: { exposed } } = conversation.snapshot.context;
    const messages = yield* readEvents(conversation, {
      after: answered,
      upTo: seen,
      types: ["message.received"],
    });
    const [last] = yield* readEvents(conversation, {
      upTo: answered,
      types: ["tool.finished"],
      containing: '"task":{',
      last: 1,
    });
    const earlier = yield* readEvents(conversation, {
      after: last?.seq,
      upTo: answered,
      types: ["message.received"],
      last: EARLIER_MESSAGES,
    });
    const { settings } = yield* profileOf(conversation.access);

    // The task may open what the conversation could have opened unasked, and nothing more.
    const named = addressesIn([...assignment.sources ?? [], assignment.instruction].join("\n")).slice(
      0,
      ADDRESSES_CARRIED,
    );
    const given = yield* Effect.filter(
      named,
      (address) =>
        exposed
          ? Effect.map(addressProvenance(conversation, address), (source) => source !== "composed")
          : Effect.succeed(true),
    );

    const task = {
      id: newId("t"),
      owner: conversation.id,
      assignment,
      said: messages.map(({ text, attachments }) => ({ text, attachments })),
      earlier: earlier.map(({ text, attachments }) => ({ text, attachments })),
      ladder: settings.models,
      zone: settings.timezone,
      preamble: yield* untilSaved((yield* Preambles).current(conversation.access, "outcome")),
      exposed,
      given: given.map(({ href }) => href),
    };
    return {
      task,
      text: `Started task ${task.id}. Its result will appear in this conversation when it is ready.`,
    };
  },
);
