/** What an event adds to an actor's spend. */
import type { AgentContext } from "./context.ts";
import type { Stamped } from "./events.ts";
import type { Usage } from "./model.ts";

/** Usage counts whatever became of the call. */
export function usageOf(event: Stamped): Usage | undefined {
  const answer = event.type === "attempt.ignored" ? event.answer : event;
  return "usage" in answer ? answer.usage : undefined;
}

/** Time counts from the start of a command to its answer or its interruption, and once where commands overlap. */
export function charged({ spend }: AgentContext, event: Stamped): AgentContext["spend"] {
  const usage = usageOf(event);
  const answer = event.type === "attempt.ignored" ? event.answer : event;
  const began = "began" in answer ? answer.began : undefined;
  const worked = began === undefined ? 0 : Math.max(0, event.at - Math.max(began, spend.until));
  return {
    tokens: spend.tokens + (usage ? usage.input + usage.output : 0),
    usd: spend.usd + (usage?.usd ?? 0),
    seconds: spend.seconds + worked / 1000,
    estimated: spend.estimated || usage?.estimated === true,
    overrun: spend.overrun + (usage?.overrun ?? 0),
    until: began === undefined ? spend.until : event.at,
  };
}
