import { Effect } from "effect";
import { Question } from "../../machines/tool.ts";
import { defineTool, Rejected } from "./tool.ts";

/** An answer is stored and shown to the model, so it is no place for a secret. */
const ASKS_FOR_SECRET =
  /\b(paste|enter|type|provide|share|send|give|tell|what(['’]s| is))\b[^.?!]{0,40}\b(your|the|an?)\b[^.?!]{0,25}\b(password|passcode|api[ -]?key|secret key|(access|api|auth|bot) token)\b(?! (manager|policy|length))/i;

export const askPerson = defineTool({
  name: "ask_person",
  description:
    "Ask the person one question and wait for the answer. Offer options when there are a few clear ones.",
  args: Question,
  offeredTo: ["outcome"],
  readOnly: true,
  activity: () => "Asking you a question",
  run: (question) =>
    ASKS_FOR_SECRET.test(question.question)
      ? new Rejected({
        message: "Never ask for a password or key. Say which connection is missing; keys go in Settings.",
      })
      : Effect.succeed({ ask: question }),
});
