import { Effect } from "effect";
import * as z from "zod";
import { Rejected } from "../tool.ts";
import { call, readJson, ResultList, type SearchService } from "./service.ts";

const name = "SearXNG";

const Answer = z.object({ results: ResultList, unresponsive_engines: z.array(z.unknown()).default([]) });

export const searxng: SearchService = {
  name,
  needsKey: false,
  search: Effect.fnUntraced(function* (query, { address }) {
    const base = address.replace(/(\/search)?\/*(\?.*)?$/, "");
    // "!!" would redirect the query to a site that the person did not choose.
    const parameters = new URLSearchParams({ q: query.replace(/(^|\s)!!+/g, "$1"), format: "json" });
    const reply = yield* call(name, { url: `${base}/search?${parameters}` });
    if (reply.status === 403) {
      const message = `${name} refused. Ask the person to add json to search.formats in its settings.yml.`;
      return yield* new Rejected({ message });
    }

    const answer = yield* readJson(name, reply, Answer);
    if (answer.results.length === 0 && answer.unresponsive_engines.length > 0) {
      return yield* new Rejected({
        message: `${name} found nothing, but some of its engines failed. Try later.`,
      });
    }
    return answer.results;
  }),
};
