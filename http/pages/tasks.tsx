/** A task's details, its controls and its questions. */
import { Hono } from "hono";
import * as z from "zod";
import { controlTask, decide, TASK_CONTROLS } from "../../actors/operations/tasks.ts";
import { readTaskDetails } from "../../actors/projections.ts";
import { TaskPage, TaskUpdate } from "../../views/task-details.tsx";
import { DecisionAnswer } from "../api/shapes.ts";
import { addressOf, type Env } from "../env.ts";
import { formInput } from "../input.ts";
import { done, html } from "../respond.tsx";

const ControlForm = z.object({ control: z.enum(TASK_CONTROLS) });

export const taskPages = new Hono<Env>()
  .get(
    "/tasks/:id",
    async (c) => html(c, <TaskPage details={await c.var.site.run(readTaskDetails(addressOf(c)))} />),
  )
  .get(
    "/tasks/:id/updates",
    async (c) => html(c, <TaskUpdate details={await c.var.site.run(readTaskDetails(addressOf(c)))} />),
  )
  .post("/tasks/:id", async (c) => {
    const { control } = await formInput(c, ControlForm);
    await c.var.site.run(controlTask(addressOf(c), control));
    return done(c);
  })
  .post("/decisions/:id", async (c) => {
    await c.var.site.run(decide(c.var.access, c.req.param("id"), await formInput(c, DecisionAnswer)));
    return done(c);
  });
