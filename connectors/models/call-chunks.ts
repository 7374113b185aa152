/**
 * Mends the tool calls in a chat completions stream. pi-ai tells calls apart by index and id, and local
 * servers repeat or omit both, so each chunk is rewritten in place just before pi-ai reads it.
 */
import { Predicate, Result } from "effect";

interface Call {
  /** The index and id that the server gave. */
  readonly index: unknown;
  readonly id: unknown;
  name: unknown;
  args: string;
  /** Its name came again after its arguments were whole: an echo, unless more arguments follow. */
  namedAgain: boolean;
}

interface Fragment {
  readonly index: unknown;
  readonly id: unknown;
  readonly name: unknown;
  readonly args: string;
}

/** Makes the mender for one stream. */
export function callMender(): (chunk: unknown) => void {
  const calls: Call[] = [];

  return (chunk) => {
    for (const delta of callDeltasIn(chunk)) {
      const { name, arguments: sent } = Predicate.isObject(delta.function)
        ? delta.function
        : { name: "", arguments: "" };
      const args = typeof sent === "string" ? sent : Predicate.isNullish(sent) ? "" : JSON.stringify(sent);
      const fragment = { index: delta.index ?? undefined, id: delta.id || undefined, name, args };

      const latest = latestFor(fragment, calls);
      const call = latest && continues(latest, fragment) ? latest : begin(fragment, latest);
      if (call === latest) {
        delete delta.id;
      } else {
        const isFresh = typeof call.id === "string" && calls.every(({ id }) => id !== call.id);
        delta.id = isFresh ? call.id : newCallId();
        calls.push(call);
      }

      call.name ||= name;
      call.args += args;
      delta.index = calls.indexOf(call);
      delta.function = { name: call.name, arguments: args };
    }
  };
}

function callDeltasIn(chunk: unknown): Record<PropertyKey, unknown>[] {
  const choice: unknown = Predicate.isObject(chunk) && Array.isArray(chunk.choices) && chunk.choices[0];
  const deltas = Predicate.isObject(choice) && Predicate.isObject(choice.delta) && choice.delta.tool_calls;
  return Array.isArray(deltas) ? deltas.filter(Predicate.isObject) : [];
}

function latestFor({ index, id }: Fragment, calls: readonly Call[]): Call | undefined {
  const atIndex = calls.filter((call) => index === undefined || call.index === index);
  return atIndex.findLast((call) => id !== undefined && call.id === id) ?? atIndex.at(-1);
}

function continues(call: Call, { id, name, args }: Fragment): boolean {
  if (name && call.name) {
    if (name !== call.name || (id !== undefined && call.id !== undefined && id !== call.id)) return false;
    call.namedAgain ||= isWholeJson(call.args);
  }
  return !call.namedAgain || args.trim() === "";
}

/** A call that begins without a name was announced by the repeated name and id of the one before it. */
function begin(fragment: Fragment, latest: Call | undefined): Call {
  const { index, id, name } = fragment.name ? fragment : latest ?? fragment;
  return { index, id, name, args: "", namedAgain: false };
}

export function isWholeJson(args: string): boolean {
  return args.trimEnd().endsWith("}") && Result.isSuccess(Result.try(() => JSON.parse(args)));
}

export function newCallId(): string {
  return `call_${crypto.randomUUID().replaceAll("-", "")}`;
}
