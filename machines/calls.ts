/** The rules for one batch of tool calls: their order, and when repeating them must end. */
import type { AgentContext, OpenCall } from "./context.ts";
import type { EventOf, PlannedCall } from "./events.ts";

/** A tool that fails in this many turns in a row is not going to work. */
export const STRIKE_LIMIT = 5;

const READS_AT_ONCE = 8;

type Change = Partial<AgentContext>;

/** Reads run together. Anything else runs alone, in the model's order. */
export function nextCalls(calls: readonly OpenCall[]): OpenCall[] {
  if (calls.some((call) => call.status === "running")) return [];
  const pending = calls.filter((call) => call.status === "pending").slice(0, READS_AT_ONCE);
  const firstWrite = pending.findIndex((call) => !call.readOnly);
  return firstWrite === -1 ? pending : pending.slice(0, Math.max(firstWrite, 1));
}

/** Each tool in the batch takes a strike, which its first success clears. */
export function planned(context: AgentContext, calls: readonly PlannedCall[]): Change {
  const strikes = { ...context.strikes };
  for (const { name } of calls) strikes[name] = (context.strikes[name] ?? 0) + 1;
  return { calls: calls.map((call) => ({ ...call, status: "pending" })), strikes };
}

export function started(context: AgentContext, calls: readonly OpenCall[]): Change {
  return {
    calls: context.calls.map((call) => calls.includes(call) ? { ...call, status: "running" } : call),
    activity: calls[0]?.activity ?? context.activity,
  };
}

export function asked(context: AgentContext, event: EventOf<"tool.asked">): Change {
  const asks = { ...event.question, seq: event.seq };
  return {
    calls: context.calls.map((call) => call.id === event.call ? { ...call, status: "asking", asks } : call),
  };
}

export function settled(context: AgentContext, id: string, error?: string): Change {
  const calls = context.calls.filter((call) => call.id !== id);
  if (error !== undefined) return { calls, lastToolError: error.slice(0, 300) };
  const name = context.calls.find((call) => call.id === id)?.name ?? "";
  const { [name]: _cleared, ...strikes } = context.strikes;
  return { calls, strikes };
}

export function keepsFailing(context: AgentContext): boolean {
  return context.calls.length === 0 && Object.values(context.strikes).some((turns) => turns >= STRIKE_LIMIT);
}
