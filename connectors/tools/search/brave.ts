import { Effect } from "effect";
import * as z from "zod";
import {
  bodyText,
  call,
  MAX_HITS,
  readJson,
  type SearchService,
  withoutMarkup,
  wrongKey,
} from "./service.ts";

const name = "Brave Search";

const Result = z.object({ title: z.string(), url: z.string(), description: z.string().nullish() });
const Answer = z.object({ web: z.object({ results: z.array(Result) }).nullish() });

export const brave: SearchService = {
  name,
  address: "https://api.search.brave.com",
  needsKey: true,
  search: Effect.fnUntraced(function* (query, { address, key }) {
    const parameters = new URLSearchParams({ q: query, count: String(MAX_HITS) });
    const reply = yield* call(name, {
      url: `${address}/res/v1/web/search?${parameters}`,
      headers: { "x-subscription-token": key },
    });
    // Brave answers 422 to a bad key and to a bad query alike.
    const isBadToken = reply.status === 422 && bodyText(reply).includes("SUBSCRIPTION_TOKEN_INVALID");
    if (isBadToken || reply.status === 401 || reply.status === 403) return yield* wrongKey(name);

    const results = (yield* readJson(name, reply, Answer)).web?.results ?? [];
    return yield* withoutMarkup(
      results.map(({ title, url, description }) => ({ title, url, snippet: description ?? "" })),
    );
  }),
};
