/** The stories in which the person keeps talking, and tasks delegate. */
import type { Turn } from "../../connectors/models/script.ts";
import { call, type Part, post, type Scenario, turn } from "./scenario.ts";

const closes: Part = () => undefined;
const orders = (...bodies: string[]): Part => (results, site) =>
  bodies.map((body) => turn(post(site, body)))[results];

function delegate(briefs: Record<string, object>): Turn {
  const shared = { goal: "Do your part.", context: "A party.", sources: [], output: "A report.", paths: [] };
  return turn(call("delegate", {
    briefs: Object.entries(briefs).map(([title, brief]) => ({ ...shared, title, ...brief })),
  }));
}

const helpers: Scenario = {
  name: "helpers",
  say: () => ["Plan a party"],
  work: (results) => [delegate({ Venue: {}, Food: {}, Invitation: { after: [0] } })][results],
  helpers: { Venue: closes, Food: closes, Invitation: closes },
};

const fix = (path: string, check: boolean): object => ({
  paths: [path],
  output: path,
  check: check ? `grep fixed ${path}` : undefined,
});

export const together: readonly Scenario[] = [
  {
    name: "second-task",
    say: () => ["Plan a party", "Also sort my papers"],
    work: closes,
    followUp: { after: "task", route: () => call("start_task", { title: "Papers", instruction: "Sort." }) },
    tasks: 2,
  },
  {
    name: "status",
    say: (site) => [`Order one lamp at ${site}/orders`, "How is it going?"],
    work: orders("lamp"),
    followUp: { after: "task", route: (task) => call("task_status", { task }) },
    needs: { bodies: ["lamp"] },
  },
  {
    name: "correction",
    say: (site) => [`Order drinks at ${site}/orders`, "Make it suitable for children"],
    work: orders("wine", "juice"),
    followUp: { after: "card", route: (task) => call("revise_task", { task, change: "For children" }) },
    needs: { bodies: ["juice"] },
  },
  {
    name: "replacement",
    say: (site) => [`Order one lamp at ${site}/orders`, "Forget that, I need a desk"],
    work: (results, site, told) =>
      orders(told.includes("I need a desk") ? "desk" : "lamp")(results, site, told),
    followUp: {
      after: "send",
      route: (replaces) => call("start_task", { title: "Desk", instruction: "Order it.", replaces }),
    },
    tasks: 2,
    ends: ["stopped", "complete"],
  },
  helpers,
  { ...helpers, name: "crowded-helpers", tasks: 2, concurrency: 2 },
  {
    ...helpers,
    name: "asking-helper",
    helpers: {
      ...helpers.helpers,
      Food: (results) => [turn(call("ask_parent", { question: "How many guests?" }))][results],
    },
  },
  {
    ...helpers,
    name: "failed-helpers",
    work: (results) => [delegate({ Venue: {}, Food: {}, Music: { seconds: 60 } })][results],
    helpers: { Venue: closes, Food: () => ({ text: "I wrote menu.md." }), Music: "hangs" },
    deliverables: () => ["menu.md"],
    needs: { file: "menu.md" },
    ends: ["partial"],
    shows: ["“Food” is missing. menu.md does not exist", "“Music” is missing"],
    only: "simulated",
  },
  {
    name: "helper-change",
    say: () => ["Fix my program"],
    // Where there is no sandbox the checks are refused, and the second try leaves them out.
    work: (results, _site, told) =>
      results === 0 || !told.includes("Started:")
        ? delegate({ Honest: fix("repo/a.txt", results === 0), Stray: fix("repo/b.txt", results === 0) })
        : undefined,
    helpers: {
      Honest: (results) => [turn(call("write_file", { path: "repo/a.txt", content: "fixed\n" }))][results],
      Stray: (results) =>
        [
          turn(call("write_file", { path: "repo/elsewhere.txt", content: "fixed\n" })),
          turn(call("run_command", { command: "echo fixed > repo/elsewhere.txt" })),
        ][results],
    },
    forbids: "repo/elsewhere.txt",
    ends: ["partial"],
    shows: ["+fixed", "“Stray” is missing"],
    only: "killed",
  },
];
