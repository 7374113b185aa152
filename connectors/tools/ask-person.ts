import { Effect } from "effect";
import { Question } from "../../machines/tool.ts";
import { defineTool } from "./tool.ts";

export const askPerson = defineTool({
  name: "ask_person",
  description:
    "Ask the person one question and wait for the answer. Offer options when there are a few clear ones.",
  args: Question,
  offeredTo: ["outcome"],
  readOnly: true,
  activity: () => "Asking you a question",
  run: (question) => Effect.succeed({ ask: question }),
});
