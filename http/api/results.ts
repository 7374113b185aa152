/** Results in each of their revisions, and applying a change. */
import { Effect } from "effect";
import * as z from "zod";
import { applyChange } from "../../actors/operations/files.ts";
import { readResult, readTask } from "../../actors/projections.ts";
import type { Operation } from "../../actors/services.ts";
import { actorOfPart } from "../../machines/ids.ts";
import { invalid } from "../../machines/refusal.ts";
import { addressOf, type Ctx } from "../env.ts";
import { checked } from "../input.ts";
import { download } from "../respond.tsx";
import { bodyRoute, jsonRoute, type Route } from "./route.ts";
import { shapes } from "./shapes.ts";

const REVISION = { revision: "From 1; the latest by default" };

const Query = z.object({
  revision: z.coerce.number({ error: "A revision is a whole number from 1" }).int().min(1).optional(),
  format: z.enum(["md", "markdown", "patch"], { error: "The format is md or, for a change, patch" })
    .optional(),
});

export const resultRoutes: readonly Route[] = [
  jsonRoute({
    method: "get",
    path: "/api/results/:id",
    summary: "A result",
    parameters: REVISION,
    answer: "Result",
    run: requested,
  }),
  {
    method: "get",
    path: "/api/results/:id/download",
    summary: "Download a result",
    parameters: { ...REVISION, format: "md, or patch, which is the default for a change" },
    answer: "text/*",
    handle: async (c) => {
      const { title, markdown, change } = await c.var.site.run(requested(c));
      const { format = change ? "patch" : "md" } = checked(Query, c.req.query());
      if (format !== "patch") return textFile(c, `${title}.md`, markdown, "text/markdown");
      if (!change) throw invalid("This result holds no change, so it has no patch. Its format is md.");
      return textFile(c, `${title}.patch`, change.diff, "text/x-diff");
    },
  },
  bodyRoute(shapes.Apply, {
    method: "post",
    path: "/api/results/:id/apply",
    summary: "Apply a change to the workspace; 409 when it or one of its files is out of date",
    answer: "Task",
    run: (c, { revision }) => {
      const { id, access } = addressOf(c);
      return Effect.andThen(applyChange(access, id, revision), readTask({ id: actorOfPart(id), access }));
    },
  }),
];

function requested(c: Ctx): Operation<z.infer<typeof shapes.Result>> {
  return readResult(c.var.access, addressOf(c).id, checked(Query, c.req.query()).revision);
}

function textFile(c: Ctx, name: string, text: string, type: string): Response {
  return download(c, { name, bytes: new TextEncoder().encode(text) }, `${type}; charset=utf-8`);
}
