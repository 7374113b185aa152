import { Effect } from "effect";
import * as z from "zod";
import { call, MAX_HITS, readJson, type SearchService, withoutMarkup } from "./service.ts";

const name = "Wikipedia";

const Answer = z.object({
  query: z.object({ search: z.array(z.object({ title: z.string(), snippet: z.string().default("") })) }),
});

export const wikipedia: SearchService = {
  name,
  address: "https://en.wikipedia.org",
  needsKey: false,
  search: Effect.fnUntraced(function* (query, { address }) {
    const parameters = new URLSearchParams({
      action: "query",
      list: "search",
      format: "json",
      srsearch: query,
      srlimit: String(MAX_HITS),
      srprop: "snippet",
    });
    const reply = yield* call(name, { url: `${address}/w/api.php?${parameters}` });
    const answer = yield* readJson(name, reply, Answer);

    return yield* withoutMarkup(answer.query.search.map(({ title, snippet }) => ({
      title,
      url: `${address}/wiki/${encodeURIComponent(title.replaceAll(" ", "_"))}`,
      snippet,
    })));
  }),
};
