import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rejectionOf } from "../../connectors/models/script.ts";
import { newActor, step } from "../../machines/actor.ts";
import { restore, SNAPSHOT_VERSION, storedForm } from "../../machines/charts.ts";
import { ActorEvent } from "../../machines/events.ts";
import { estimateTokens, leading } from "../../machines/tokens.ts";
import { emptyTranscript, extend } from "../../machines/transcript.ts";
import { fit } from "../../machines/window.ts";

const ladder = [{ provider: "p", model: "m" }];
const window = { preamble: 0, room: 1e6, maxOutput: 100 };

/** Plays a conversation's chart with the choices given, and returns each request that it would make. */
function play(choices: number[]) {
  let actor = newActor({
    id: "c",
    kind: "conversation",
    access: { person: "p", workspace: "w" },
    owner: null,
  }, 0);
  const transcript = emptyTranscript(0);
  const requests = new Map();

  function send(event, answers?: string) {
    const next = step(
      { ...actor, commands: actor.commands.filter(({ id }) => id !== answers) },
      ActorEvent.parse(event),
      0,
    );
    if (!next.taken) return;
    const stored = JSON.parse(JSON.stringify(storedForm(next.actor.snapshot)));
    actor = { ...next.actor, snapshot: restore("conversation", SNAPSHOT_VERSION, stored) };
    extend(transcript, next.event);
    for (const { id, command } of actor.commands) {
      if (command.type === "callModel" && !requests.has(id)) {
        requests.set(id, { ...fit(transcript, window), seen: transcript.seq });
      }
    }
  }

  function answer(choice: number) {
    const { id, command } = actor.commands[choice % actor.commands.length];
    if (command.type === "setTimer") return send({ type: command.params.event }, id);
    if (command.type === "runTool") {
      return send({ type: "tool.finished", call: command.params.call, text: "ok" }, id);
    }
    if (choice % 7 === 6) {
      return send(
        { type: "model.failed", failure: { kind: choice % 2 ? "busy" : "refused", message: "no" } },
        id,
      );
    }
    // Some servers number their calls afresh in every reply.
    const calls = Array.from(
      { length: choice % 4 },
      (_, n) => ({ id: `call${n}`, name: "tool", readOnly: (choice + n) % 3 > 0, activity: "" }),
    );
    const blocks = [
      { type: "text", text: "Hm" },
      ...calls.map(({ id, name }) => ({ type: "call", id, name, args: {} })),
    ];
    const reply = { blocks, by: { api: "a", ...ladder[0] } };
    send({
      type: "model.replied",
      reply,
      calls,
      usage: { input: 1, output: 1, usd: 0 },
      seen: requests.get(id).seen,
    }, id);
  }

  const said: string[] = [];
  send({ type: "conversation.opened", id: "c", preamble: "" });
  for (const choice of choices) {
    if (choice < 15) {
      send({
        type: "message.received",
        text: said[said.length] = `<${said.length}>`,
        attachments: [],
        ongoing: [],
        ladder,
        zone: "UTC",
      });
    } else if (choice < 22) send({ type: "stop.requested" });
    else if (choice < 28) send({ type: "retry.requested", ladder });
    else if (actor.commands.length > 0) answer(choice);
  }
  return { actor, said, transcript, requests: [...requests.values()] };
}

test("whatever the order of messages, stops and answers, every request is valid and no message is lost or repeated", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(99), { maxLength: 60, size: "max" }), (choices) => {
      const { actor, said, transcript, requests } = play(choices);

      for (const { messages } of requests) expect(rejectionOf(messages, 0, 1)).toBeUndefined();
      expect(fit(transcript, window).messages.flatMap(({ text }) => text?.match(/<\d+>/g) ?? [])).toEqual(
        said,
      );
      expect(actor.commands.length > 0).toBe(actor.snapshot.matches("replying"));
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("an excerpt is a whole-character prefix within its allowance, in any script", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: "grapheme", maxLength: 400, size: "max" }),
      fc.integer({ min: 1, max: 300 }),
      (text, tokens) => {
        const start = leading(text, tokens);

        expect([text.startsWith(start), start.isWellFormed(), estimateTokens(start) <= tokens]).toEqual([
          true,
          true,
          true,
        ]);
      },
    ),
    { seed: 7 },
  );
});

test("a retry after the closing text makes a request that providers accept", () => {
  const transcript = emptyTranscript(0);
  const reply = { blocks: [{ type: "text", text: "Done." }], by: { api: "a", ...ladder[0] } };
  [
    { type: "parent.spoke", text: "Work." },
    { type: "model.replied", reply, calls: [], usage: { input: 1, output: 1, usd: 0 }, seen: 1 },
    { type: "retry.requested", ladder },
  ].forEach((event, index) => extend(transcript, { ...event, seq: index + 1, at: 0 }));

  expect(fit(transcript, window).messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
});
