/** Tasks, their decisions and results, and the journal behind them. */
import { Effect } from "effect";
import * as z from "zod";
import { controlTask, decide, TASK_CONTROLS } from "../../actors/operations/tasks.ts";
import { listDecisions, listTasks, readActor, readResult, readTask } from "../../actors/projections.ts";
import { addressOf } from "../env.ts";
import { checked } from "../input.ts";
import { download } from "../respond.tsx";
import { pageOf, PAGING } from "./paging.ts";
import { bodyRoute, jsonRoute, type Route } from "./route.ts";
import { shapes } from "./shapes.ts";

const CONTROLS = {
  stop: "Stop a task for good",
  pause: "Pause a task once its current step is done",
  resume: "Resume a paused task",
  retry: "Try a failed task again, with the models in force now",
};

const Format = z.enum(["md", "markdown"], { error: "The format of a document is md" }).optional();

export const taskRoutes: readonly Route[] = [
  jsonRoute({
    method: "get",
    path: "/api/tasks",
    summary: "List tasks, open ones first",
    parameters: PAGING,
    answer: "Tasks",
    run: (c) => Effect.map(listTasks(c.var.access, pageOf(c)), (items) => ({ items })),
  }),
  jsonRoute({
    method: "get",
    path: "/api/tasks/:id",
    summary: "A task",
    answer: "Task",
    run: (c) => readTask(addressOf(c)),
  }),
  ...TASK_CONTROLS.map((control) =>
    jsonRoute({
      method: "post",
      path: `/api/tasks/:id/${control}`,
      summary: CONTROLS[control],
      answer: "Task",
      run: (c) => controlTask(addressOf(c), control),
    })
  ),
  jsonRoute({
    method: "get",
    path: "/api/decisions",
    summary: "List what waits for the person",
    answer: "Decisions",
    run: (c) => Effect.map(listDecisions(c.var.access), (items) => ({ items })),
  }),
  bodyRoute(shapes.DecisionAnswer, {
    method: "post",
    path: "/api/decisions/:id",
    summary: "Answer a decision; 409 when it is no longer open",
    answer: "Task",
    run: (c, answer) => decide(c.var.access, addressOf(c).id, answer),
  }),
  jsonRoute({
    method: "get",
    path: "/api/results/:id",
    summary: "A result",
    answer: "Result",
    run: (c) => readResult(c.var.access, addressOf(c).id),
  }),
  {
    method: "get",
    path: "/api/results/:id/download",
    summary: "Download a result",
    parameters: { format: "md, the default" },
    answer: "text/markdown",
    handle: async (c) => {
      checked(Format, c.req.query("format"));
      const { title, markdown } = await c.var.site.run(readResult(c.var.access, addressOf(c).id));
      return download(
        c,
        { name: `${title}.md`, bytes: new TextEncoder().encode(markdown) },
        "text/markdown; charset=utf-8",
      );
    },
  },
  jsonRoute({
    method: "get",
    path: "/api/actors/:id",
    summary: "The state and journal of a conversation or task",
    answer: "Actor",
    run: (c) =>
      Effect.map(readActor(addressOf(c)), (actor) => ({
        ...actor,
        events: actor.events.map((event) => ({ ...event, at: new Date(event.at).toISOString() })),
      })),
  }),
];
