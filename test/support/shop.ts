/** A receiver on loopback that keeps its own books, and the person's side of a decision. */
import { expect } from "vitest";
import { serveSite } from "./process.ts";

export function openShop(
  answer: (request: { method: string; path: string; body: string }) => Response | Promise<Response> | void =
    () => {},
) {
  const received: { method: string; path: string; body: string; type: string | null }[] = [];
  const site = serveSite(async (request) => {
    const { pathname, search } = new URL(request.url);
    const taken = {
      method: request.method,
      path: pathname + search,
      type: request.headers.get("Content-Type"),
      body: await request.text(),
    };
    received.push(taken);
    return await answer(taken) ?? new Response("Thank you", { status: 201 });
  });
  const post = (body: string, path = "/orders") => ({
    name: "http_request",
    args: { method: "POST", url: site.url + path, body },
  });
  return {
    ...site,
    received,
    post,
    bodies: () => received.filter(({ method }) => method !== "GET").map(({ body }) => body),
  };
}

/** Waits for this many open decisions of the kind. */
export async function decisions(vak, kind: string, count = 1) {
  let open;
  await expect.poll(async () =>
    open = (await vak.get("/api/decisions")).items.filter((item) => item.kind === kind)
  ).toHaveLength(count);
  return open;
}

export async function answer(vak, { id, fingerprint }, answer: string): Promise<number> {
  return (await vak.request("POST", `/api/decisions/${id}`, { fingerprint, answer })).status;
}

export async function decide(vak, kind: string, choice: string) {
  const [decision] = await decisions(vak, kind);
  expect(await answer(vak, decision, choice)).toBe(200);
  return decision;
}
