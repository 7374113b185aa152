/** A scripted conversation whose messages name their own routes. */
import { allText, call, isChild, isTask, lastText } from "./scripts.ts";

/** The person's last line names the route. `task` is the first task that the conversation started. */
export function routing(routes, work) {
  return (request) => {
    if (isTask(request)) return work(request);
    if (request.messages.at(-1).role === "tool") return { text: lastText(request) };
    const task = allText(request).match(/Started task (\w+)/)?.[1];
    return routes[lastText(request).split("\n").at(-1)]?.(task) ?? { text: "Hello." };
  };
}

export const start = (title, more = {}) => () => call("start_task", { title, instruction: title, ...more });
export const revise = (task) => call("revise_task", { task, change: "For children" });
export const routesOf = ({ messages }) =>
  messages.filter(({ role }) => role === "user").map(({ routes }) => routes);
export const isConversation = (request) => !isTask(request) && !isChild(request);

export async function talk(vak, ...lines) {
  const { id } = await vak.post("/api/conversations", {});
  for (const line of lines) {
    await vak.say(id, line);
    await vak.until(id, { state: "idle" });
  }
  return id;
}
