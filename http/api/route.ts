/** A route of the JSON API, declared once for both serving and describing it. */
import type * as z from "zod";
import type { Operation } from "../../actors/services.ts";
import type { Ctx } from "../env.ts";
import { jsonInput } from "../input.ts";
import { shapes } from "./shapes.ts";

type Shapes = typeof shapes;

export interface Route {
  readonly method: "get" | "post" | "patch";
  readonly path: string;
  readonly summary: string;
  readonly status?: 200 | 202;
  /** The query parameters and, where capitalised, the headers, each with its meaning. */
  readonly parameters?: Record<string, string>;
  readonly body?: keyof Shapes | "file";
  /** A shape, or a media type. */
  readonly answer: keyof Shapes | `${string}/${string}`;
  readonly handle: (c: Ctx) => Promise<Response> | Response;
}

/** A route that reads and answers JSON. The checker holds `run` to the shapes that it names. */
export function jsonRoute<Answer extends keyof Shapes, Body extends keyof Shapes = "Empty">(
  route: Omit<Route, "handle" | "body" | "answer"> & {
    readonly body?: Body;
    readonly answer: Answer;
    readonly run: (c: Ctx, body: z.output<Shapes[Body]>) => Operation<z.output<Shapes[Answer]>>;
  },
): Route {
  const handle = async (c: Ctx): Promise<Response> => {
    const body = await jsonInput(c, shapes[(route.body ?? "Empty") as Body]);
    const answer: unknown = await c.var.site.run(route.run(c, body));
    return c.json(answer, route.status ?? 200);
  };
  return { ...route, handle };
}
