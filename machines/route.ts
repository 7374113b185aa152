/** How a message relates to the work in its conversation, and who decided that. */
import * as z from "zod";

export const Route = z.object({
  /** It covers the person's messages after `after`, up to and including `message`. */
  message: z.int(),
  after: z.int(),
  /** `direct` is a plain answer, and `withdrawn` a route that the person took back. */
  relation: z.enum([
    "correction",
    "independent",
    "status",
    "cancel",
    "schedule",
    "ambiguous",
    "direct",
    "withdrawn",
  ]),
  target: z.object({ task: z.string(), title: z.string(), revision: z.int() }).optional(),
  by: z.enum(["model", "person"]),
});
export type Route = z.infer<typeof Route>;

/** The routes that stand for a message. The model may give it several, and a person's choice replaces them. */
export function routesOf(message: number, all: readonly Route[]): Route[] {
  const own = all.filter((route) => route.after < message && message <= route.message);
  const chosen = own.findLast(({ by }) => by === "person");
  return chosen ? [chosen] : own;
}

/** `routesOf` for many messages, without going through every route for each. */
export function routeIndex(all: readonly Route[]): (message: number) => Route[] {
  const covering = new Map<number, Route[]>();
  for (const route of all) {
    for (let seq = route.after + 1; seq <= route.message; seq++) {
      covering.set(seq, [...covering.get(seq) ?? [], route]);
    }
  }
  return (message) => routesOf(message, covering.get(message) ?? []);
}
