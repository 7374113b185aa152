/** The shape of a search service, and the steps that all of them share. */
import { Effect } from "effect";
import * as z from "zod";
import { Rejected } from "../tool.ts";
import { hostAndPort } from "../web/address.ts";
import type { Reply } from "../web/exchange.ts";
import { guardedRequest, type WebRequest } from "../web/guarded-request.ts";

export interface SearchService {
  /** As the person sees it. */
  readonly name: string;
  /** Where the service lives. SearXNG has no address but the person's own. */
  readonly address?: string;
  readonly needsKey: boolean;
  search(query: string, access: { address: string; key: string }): Effect.Effect<Hit[], Rejected>;
}

export interface Hit {
  readonly title: string;
  readonly url: string;
  readonly snippet: string;
}

export const MAX_HITS = 8;

/** The person chose the service, so its own host needs no entry in VAK_ALLOW_HOSTS. */
export function call(name: string, request: WebRequest): Effect.Effect<Reply, Rejected> {
  const url = URL.parse(request.url);
  const headers = { accept: "application/json", ...request.headers };

  return guardedRequest({ ...request, headers }, { allowHosts: url ? [hostAndPort(url)] : [], seconds: 15 })
    .pipe(
      Effect.mapError(({ message }) => new Rejected({ message: `${name} could not be reached. ${message}` })),
    );
}

export const readJson = Effect.fnUntraced(
  function* <A>(name: string, reply: Reply, shape: z.ZodType<A>): Effect.fn.Return<A, Rejected> {
    if (reply.status !== 200) return yield* failedWith(name, reply.status);

    return yield* Effect.try({
      try: () => shape.parse(JSON.parse(bodyText(reply))),
      catch: () => new Rejected({ message: `${name} answered with something other than search results.` }),
    });
  },
);

export function bodyText(reply: Reply): string {
  return new TextDecoder().decode(reply.bytes);
}

export function failedWith(name: string, status: number): Rejected {
  const reason = status === 429 ? "is limiting requests. Try later." : `answered with status ${status}.`;
  return new Rejected({ message: `${name} ${reason}` });
}

export function wrongKey(name: string): Rejected {
  return needsSetUp(`${name} refused the key.`);
}

export function needsSetUp(cause: string): Rejected {
  return new Rejected({
    message: `${cause} The person has been given a link to Settings. Never ask them for the key.`,
    setup: { text: `Vak could not search the web. ${cause}`, section: "search" },
  });
}

/** Some services mark the matching words with HTML. */
export function withoutMarkup(hits: Hit[]): Effect.Effect<Hit[]> {
  return Effect.promise(async () => {
    const { decodeHTML } = await import("entities/decode");
    return hits.map(({ title, url, snippet }) => ({
      title: decodeHTML(title),
      url,
      snippet: decodeHTML(snippet.replace(/<\/?(span|strong|b|em)\b[^>]*>/g, "")),
    }));
  });
}

/** SearXNG and Tavily describe a result in the same words. */
export const ResultList = z.array(
  z.object({ title: z.string().nullish(), url: z.string().nullish(), content: z.string().nullish() }),
).transform((results) =>
  results.flatMap(({ title, url, content }): Hit[] =>
    url ? [{ title: title ?? url, url, snippet: content ?? "" }] : []
  )
);
