/** The OpenAPI document, made from the routes and their zod shapes. */
import * as z from "zod";
import type { Route } from "./route.ts";
import { shapes } from "./shapes.ts";

export function describeApi(routes: readonly Route[], version: string): object {
  const paths: Record<string, Record<string, object>> = {
    "/healthz": {
      get: { summary: "Whether Vak is ready", security: [], responses: { 200: { description: "Ready" } } },
    },
  };
  for (const route of routes) {
    (paths[route.path.replace(":id", "{id}")] ??= {})[route.method] = describe(route);
  }
  return {
    openapi: "3.1.0",
    info: { title: "Vak", version },
    security: [{ bearer: [] }],
    paths,
    components: { schemas: schemas(), securitySchemes: { bearer: { type: "http", scheme: "bearer" } } },
  };
}

const FILE = {
  type: "object",
  required: ["file"],
  properties: { file: { type: "string", format: "binary" } },
};

function describe({ path, summary, parameters = {}, body, answer, status = 200 }: Route): object {
  const schema = { type: "string" };
  return {
    summary,
    parameters: [
      ...path.includes(":id") ? [{ name: "id", in: "path", required: true, schema }] : [],
      ...Object.entries(parameters).map(([name, description]) => (
        { name, description, schema, in: /^[A-Z]/.test(name) ? "header" : "query" }
      )),
    ],
    requestBody: body &&
      { content: body === "file" ? { "multipart/form-data": { schema: FILE } } : json(nameOf(body)) },
    responses: {
      [status]: { description: summary, content: answer in shapes ? json(answer) : { [answer]: {} } },
      default: { description: "What went wrong", content: json("Problem", "application/problem+json") },
    },
  };
}

function json(shape: string, type = "application/json"): object {
  return { [type]: { schema: { $ref: reference(shape) } } };
}

function schemas(): object {
  const registry = z.registry<{ id: string }>();
  for (const [id, shape] of Object.entries(shapes)) registry.add(shape, { id });
  const generated = z.toJSONSchema(registry, { uri: reference, io: "input" }).schemas;
  return Object.fromEntries(
    Object.entries(generated).map(([id, { $id: _id, $schema: _dialect, ...schema }]) => [id, schema]),
  );
}

function reference(shape: string): string {
  return `#/components/schemas/${shape}`;
}

function nameOf(shape: z.ZodType): string {
  return Object.entries(shapes).find(([, named]) => named === shape)?.[0] ?? "";
}
