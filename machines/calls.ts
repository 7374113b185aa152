/** The rules for one batch of tool calls: their order, what they wait for, and when repeating them must end. */
import type { AgentContext, OpenCall } from "./context.ts";
import type { EventOf } from "./events.ts";
import { APPROVAL_LIFE_MS } from "./review.ts";

/** A tool that fails in this many turns, with no progress in between, is not going to work. */
export const STRIKE_LIMIT = 5;

const READS_AT_ONCE = 8;
const LONGEST_BACKOFF_MS = 16_000;

const VOID = "The task was changed before this could run.";

type Change = Partial<AgentContext>;

/** Reads run together. Anything else runs alone, in the model's order. A call that waits holds up no other. */
export function nextCalls(calls: readonly OpenCall[]): OpenCall[] {
  if (calls.some((call) => call.status === "running")) return [];
  const pending = calls.filter((call) => call.status === "pending").slice(0, READS_AT_ONCE);
  const firstWrite = pending.findIndex((call) => !call.readOnly);
  return firstWrite === -1 ? pending : pending.slice(0, Math.max(firstWrite, 1));
}

/** Each tool in the batch takes a strike. Its own success clears it, and any new success clears them all. */
export function planned(context: AgentContext, event: EventOf<"model.replied">): Change {
  const strikes = { ...context.strikes };
  let { trust } = context;
  const calls = event.calls.map(({ review, found, ...call }, index): OpenCall => {
    strikes[call.name] = (context.strikes[call.name] ?? 0) + 1;
    if (found) trust = { ...trust, links: trust.links + 1 };
    if (!review) return { ...call, status: "pending" };
    const scope = review.scope.key;
    if (!call.permission) return awaitingApproval({ ...call, scope, status: "pending" }, event, index);
    trust = { ...trust, relied: including(trust.relied, scope) };
    return { ...call, scope, status: "pending" };
  });
  return { calls, strikes, trust };
}

export function started(context: AgentContext, calls: readonly OpenCall[]): Change {
  return {
    calls: context.calls.map((call) => calls.includes(call) ? { ...call, status: "running" } : call),
    activity: calls[0]?.activity ?? context.activity,
  };
}

/** A running call comes back without a result. */
export function held(
  context: AgentContext,
  event: EventOf<"tool.asked" | "tool.unsure" | "tool.expired">,
): Change {
  if (event.type === "tool.expired" && isVoided(context, event.call)) {
    return settled(context, event.call, VOID);
  }
  return changed(context, event.call, (call) => {
    if (event.type === "tool.expired") return awaitingApproval(call, event, 0);
    const wait: OpenCall["wait"] = event.type === "tool.asked"
      ? { kind: "question", key: String(event.seq), ...event.question }
      : { kind: "uncertain", key: event.wait, cause: event.cause, about: event.about };
    return { ...call, status: "waiting", wait };
  });
}

export function deferred(context: AgentContext, { call: id, cause, at }: EventOf<"tool.deferred">): Change {
  if (isVoided(context, id)) return settled(context, id, VOID);
  const tries = (context.calls.find((call) => call.id === id)?.tries ?? 0) + 1;
  const retry = { at: at + Math.min(1000 * 2 ** (tries - 1), LONGEST_BACKOFF_MS), cause };
  return {
    ...changed(context, id, (call) => ({ ...call, status: "pending", tries })),
    retry,
    attempt: tries + 1,
  };
}

/** Whether the person's answer is to the very thing that is open, and in time. */
export function isOpen(
  { calls }: AgentContext,
  { wait: key, verdict, at }: EventOf<"call.decided">,
): boolean {
  const wait = calls.find((call) => call.wait?.key === key)?.wait;
  const approves = verdict === "approved" || verdict === "always";
  return approves ? wait?.kind === "approval" && at < wait.expiresAt : wait !== undefined;
}

export function decided(context: AgentContext, event: EventOf<"call.decided">): Change {
  const { trust } = context;
  const scope = context.calls.find((call) => call.id === event.call)?.scope ?? "";
  const cleared = (): Change =>
    changed(context, event.call, ({ wait, ...call }) => ({
      ...call,
      status: "pending",
      tries: 0,
      voided: undefined,
      approvedUntil: wait?.kind === "approval" ? wait.expiresAt : event.at + APPROVAL_LIFE_MS,
    }));

  switch (event.verdict) {
    case "approved":
    case "retry":
      return cleared();
    case "always":
      return { ...cleared(), trust: { ...trust, relied: including(trust.relied, scope) } };
    case "renewed":
      return changed(context, event.call, (call) => awaitingApproval(call, event, 0));
    case "denied":
      return {
        ...settled(context, event.call, "You declined it."),
        trust: { ...trust, denied: including(trust.denied, scope) },
      };
    case "skipped":
      return settled(context, event.call, "It did not go through.");
    case "answered":
    case "happened":
      return settled(context, event.call);
  }
}

export function settled(context: AgentContext, id: string, error?: string): Change {
  const calls = context.calls.filter((call) => call.id !== id);
  if (error !== undefined) return { calls, lastToolError: error.slice(0, 300) };
  const { name = "", repeats, sends } = context.calls.find((call) => call.id === id) ?? {};
  const { [name]: _cleared, ...others } = context.strikes;
  return { calls, strikes: repeats ? others : {}, sent: context.sent + (sends ? 1 : 0) };
}

/** A send that is under way or in doubt outlives a stop, so that its receipt can still be recorded. */
export function unsettledSends({ calls }: AgentContext): OpenCall[] {
  return calls.filter(({ sends, status, wait }) =>
    sends && (status === "running" || wait?.kind === "uncertain")
  );
}

/** What has begun cannot be called back by a correction. Everything else is void. */
export function outlivingRevision({ calls }: AgentContext): OpenCall[] {
  return calls.filter(({ status, wait }) => status === "running" || wait?.kind === "uncertain")
    .map((call) => call.status === "running" ? { ...call, voided: true } : call);
}

export function keepsFailing(context: AgentContext): boolean {
  return context.calls.length === 0 && Object.values(context.strikes).some((turns) => turns >= STRIKE_LIMIT);
}

function isVoided({ calls }: AgentContext, id: string): boolean {
  return calls.some((call) => call.id === id && call.voided);
}

function awaitingApproval(call: OpenCall, { seq, at }: { seq: number; at: number }, index: number): OpenCall {
  const wait = { kind: "approval", key: `${seq}a${index}`, expiresAt: at + APPROVAL_LIFE_MS } as const;
  return { ...call, status: "waiting", wait, approvedUntil: undefined };
}

function changed({ calls }: AgentContext, id: string, change: (call: OpenCall) => OpenCall): Change {
  return { calls: calls.map((call) => call.id === id ? change(call) : call) };
}

function including(list: readonly string[], item: string): string[] {
  return list.includes(item) ? [...list] : [...list, item];
}
