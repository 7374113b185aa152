import { Effect, Result } from "effect";
import * as z from "zod";
import { visible } from "../../machines/review.ts";
import { decodeText } from "./documents/text.ts";
import { fetchPage } from "./fetch-page.ts";
import { type Content, defineTool, Rejected, type ToolContext, UnknownEffect } from "./tool.ts";
import type { Reply } from "./web/exchange.ts";
import { Network, rejection } from "./web/network.ts";

/** The runtime asks the person long before this, and an answer that still comes settles the doubt. */
const LISTEN_SECONDS = 600;
const CONNECTION_TRIES = 6;
const LONGEST_BODY = 100_000;

const Args = z.object({
  method: z.preprocess(
    (method) => String(method).toUpperCase(),
    z.enum(["GET", "POST", "PUT", "PATCH", "DELETE"]),
  ),
  url: z.url({ protocol: /^https?$/, normalize: true }).max(8000),
  body: z.preprocess(
    (body) => typeof body === "object" ? JSON.stringify(body) : body,
    z.string().max(LONGEST_BODY),
  )
    .optional().describe("JSON, form fields or text"),
}).refine(({ method, body }) => method !== "GET" || !body, "A GET has no body");
type Args = z.infer<typeof Args>;

export const httpRequest = defineTool({
  name: "http_request",
  description: "Send an HTTP request. Anything but GET waits for the person's approval.",
  args: Args,
  offeredTo: ["outcome"],
  readOnly: false,
  effect: ({ method }) => method === "GET" ? "repeatable" : method === "PUT" ? "checkable" : "unrepeatable",
  activity: ({ method, url }) =>
    `${method === "GET" ? "Reading" : "Sending a request to"} ${new URL(url).host}`,
  claims: ({ method, url }) => method === "GET" ? undefined : { account: new URL(url).origin },
  reads: ({ method, url }) => method === "GET" ? url : undefined,

  review: ({ method, url, body }) => {
    const { origin, pathname } = new URL(url);
    return Effect.succeed(
      method === "GET" ? undefined : {
        sends: true,
        action: `Send a ${method} request`,
        target: url,
        content: body && visible(body),
        reason: "This can change something outside your workspace, and Vak cannot take it back.",
        cost: "Not known to Vak. Check the content for any order or payment.",
        scope: {
          key: `${method} ${origin}${pathname}`,
          label: `Send ${method} requests to ${origin}${pathname}`,
        },
      },
    );
  },

  /** A PUT took effect if the address now holds exactly what was sent. */
  lookUp: Effect.fnUntraced(function* ({ url, body }, { allowHosts }) {
    const reply = yield* Effect.result((yield* Network)({ url }, { allowHosts }));
    const holds = Result.isSuccess(reply) && reply.success.status === 200 &&
      new TextDecoder().decode(reply.success.bytes) === body;
    if (!holds || !body) return undefined;
    return {
      text: `The answer was lost, but ${url} now holds what was sent.`,
      sources: [{ kind: "sent", address: url, title: "found there afterwards" }],
    };
  }),

  run: (args, context) => args.method === "GET" ? fetchPage.run(args, context) : send(args, context),
});

const send = Effect.fnUntraced(function* (
  { method, url, body }: Args,
  { allowHosts }: ToolContext,
): Effect.fn.Return<Content, Rejected | UnknownEffect> {
  const headers = body ? { "content-type": mediaTypeOf(body) } : undefined;
  const reply = yield* (yield* Network)({ method, url, body, headers }, {
    allowHosts,
    seconds: LISTEN_SECONDS,
  }).pipe(
    Effect.mapError((failure) => {
      const { host } = new URL(url);
      if (failure.mayHaveArrived) {
        return new UnknownEffect({ message: `The connection to ${host} ended without an answer.` });
      }
      return failure.unreachable
        ? new Rejected({
          message: `${host} could not be reached, so nothing was sent.`,
          tries: CONNECTION_TRIES,
        })
        : rejection(failure);
    }),
  );

  const answer = yield* describe(reply);
  // A server can fail after it has acted.
  if (reply.status >= 500) {
    return yield* new UnknownEffect({ message: `The server answered with an error (${reply.status}).` });
  }
  if (reply.status === 302) {
    const message =
      "The server answered with a redirect (302), which can mean success or a demand to sign in.";
    return yield* new UnknownEffect({ message });
  }
  // Of the redirects, only 303 says that the request was acted on.
  if (reply.status >= 300 && reply.status !== 303) {
    return yield* new Rejected({ message: answer.slice(0, 4000), answered: true });
  }
  return {
    text: answer,
    sources: [{ kind: "sent", address: url, title: `${method}, answered ${reply.status}` }],
  };
});

const describe = Effect.fnUntraced(function* ({ status, headers: { location }, bytes }: Reply) {
  const text = (yield* decodeText(bytes)) ?? `(${bytes.length} bytes that are not text)`;
  return `The server answered ${status}${location ? ` and points to ${location}` : ""}.\n\n${text}`.trim();
});

function mediaTypeOf(body: string): string {
  if (/^\s*[{[]/.test(body) && Result.isSuccess(Result.try(() => JSON.parse(body)))) {
    return "application/json";
  }
  return /^[\w.[\]%-]+=\S*$/.test(body) ? "application/x-www-form-urlencoded" : "text/plain; charset=utf-8";
}
