import { Effect } from "effect";
import * as z from "zod";
import { Rejected } from "../tool.ts";
import { call, MAX_HITS, readJson, ResultList, type SearchService, wrongKey } from "./service.ts";

const name = "Tavily";

const Answer = z.object({ results: ResultList });

export const tavily: SearchService = {
  name,
  address: "https://api.tavily.com",
  needsKey: true,
  search: Effect.fnUntraced(function* (query, { address, key }) {
    const reply = yield* call(name, {
      url: `${address}/search`,
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: JSON.stringify({ query, max_results: MAX_HITS }),
    });
    if (reply.status === 401) return yield* wrongKey(name);
    if (reply.status === 432 || reply.status === 433) {
      return yield* new Rejected({
        message: `${name} says that the plan's limit is used up. Tell the person.`,
      });
    }
    return (yield* readJson(name, reply, Answer)).results;
  }),
};
