/** Pieces for scripted models. */
import type { Script, ScriptedRequest, Turn } from "../../connectors/models/scripted.ts";

export const isTask = (request: ScriptedRequest) => request.tools.includes("ask_person");
export const isChild = (request: ScriptedRequest) => request.tools.includes("ask_parent");
export const isSummary = (request: ScriptedRequest) => request.tools.length === 0;
export const results = (request: ScriptedRequest) =>
  request.messages.filter((message) => message.role === "tool");
export const call = (name: string, args: object = {}): Turn => ({ calls: [{ name, args }] });

export function lastText({ messages }: ScriptedRequest): string {
  const last = messages.at(-1);
  return last?.role === "assistant" ? "" : last?.text ?? "";
}

export function allText({ messages }: ScriptedRequest): string {
  return messages.map((message) => message.role === "assistant" ? "" : message.text).join("\n");
}

/** A conversation that hands every message to a task, which `work` then plays. */
export function delegating(work: Script, assignment = {}): Script {
  return (request) => {
    if (isTask(request) || isSummary(request)) return work(request);
    if (request.messages.at(-1)?.role === "tool") return { text: "I have started on it." };
    const earlier = results(request).length;
    const title = earlier > 0 ? `Job ${earlier + 1}` : "The job";
    return call("start_task", { title, instruction: "Do the job.", ...assignment });
  };
}

export const brief = (title: string, more = {}) => ({
  title,
  goal: `Do ${title}.`,
  context: "Nothing more.",
  sources: [],
  output: "A short report.",
  paths: [],
  ...more,
});

export const turnsTaken = ({ messages }: ScriptedRequest) =>
  messages.filter(({ role }) => role === "assistant").length;

/** Takes these turns in order, and then repeats the last one. */
export const turns = (...all: Turn[]): Script => (request) => all[turnsTaken(request)] ?? all.at(-1);

/** Children, each played by the script that has its brief's title. */
export function withChildren(children: Record<string, Script>, others: Script): Script {
  return (request) =>
    isChild(request) ? children[allText(request).match(/<brief>\n(.*)/)[1]](request) : others(request);
}

/** Holds whoever awaits `pass()` until it is opened. */
export function gate() {
  const [opened, arrived] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  return {
    open: () => opened.resolve(),
    reached: arrived.promise,
    pass() {
      arrived.resolve();
      return opened.promise;
    },
  };
}

export const never = () => new Promise<never>(() => {});

/** A task that makes these calls, one turn each (an array is one batch), and then closes with `text`. */
export function doing(steps: (object | object[])[], text = "Done.", assignment = {}): Script {
  return delegating((request) => {
    const step = steps[request.messages.filter(({ role }) => role === "assistant").length];
    return step ? { calls: [step].flat() } : { text };
  }, assignment);
}
