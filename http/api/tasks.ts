/** Tasks, their decisions, and the journal behind them. */
import { Effect } from "effect";
import type * as z from "zod";
import { readDetails } from "../../actors/details.ts";
import { decide } from "../../actors/operations/decisions.ts";
import { undoChanges } from "../../actors/operations/files.ts";
import { controlTask, TASK_CONTROLS } from "../../actors/operations/tasks.ts";
import { listDecisions, listTasks, readActor, readTask } from "../../actors/projections.ts";
import type { Operation } from "../../actors/services.ts";
import { addressOf, type Ctx } from "../env.ts";
import { pageOf, PAGING } from "./paging.ts";
import { bodyRoute, jsonRoute, type Route } from "./route.ts";
import { shapes } from "./shapes.ts";

const CONTROLS = {
  stop: "Stop a task, or one of its helpers, for good",
  pause: "Pause a task once its current step is done",
  resume: "Resume a paused task",
  retry: "Try a failed task again, with the models in force now",
};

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
    summary: "A task, or one of its helpers",
    answer: "Task",
    run: (c) => readTask(addressOf(c)),
  }),
  jsonRoute({
    method: "get",
    path: "/api/tasks/:id/details",
    summary: "A task's budget, evidence, working set and the files that it changed",
    answer: "Details",
    run: details,
  }),
  bodyRoute(shapes.Undo, {
    method: "post",
    path: "/api/tasks/:id/undo",
    summary: "Put back files that a task replaced or deleted",
    answer: "Details",
    run: (c, { path }) => Effect.andThen(undoChanges(addressOf(c), path), details(c)),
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
    answer: "Empty",
    run: (c, answer) => Effect.as(decide(c.var.access, addressOf(c).id, answer), {}),
  }),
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

function details(c: Ctx): Operation<z.infer<typeof shapes.Details>> {
  return Effect.map(
    readDetails(addressOf(c)),
    ({ budget, checks, sources, changes }) => ({ budget, checks, sources, changes }),
  );
}
