/** The query that pages a list. */
import * as z from "zod";
import type { Ctx } from "../env.ts";
import { checked } from "../input.ts";

export const PAGING = {
  limit: "How many ended ones, up to 500; 50 by default. The first page also has all that are open",
  after: "The id of the last item of the page before",
};

const PageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(500).default(50),
  after: z.string().optional(),
});

export function pageOf(c: Ctx): z.output<typeof PageQuery> {
  return checked(PageQuery, c.req.query());
}
