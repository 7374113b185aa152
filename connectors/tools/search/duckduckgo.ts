import { Effect } from "effect";
import { parse } from "../documents/parser.ts";
import { Rejected } from "../tool.ts";
import { bodyText, call, failedWith, type SearchService } from "./service.ts";

const name = "DuckDuckGo";

/** The page for browsers without JavaScript. It is no API, and may answer with a challenge at any time. */
export const duckDuckGo: SearchService = {
  name,
  address: "https://html.duckduckgo.com",
  needsKey: false,
  search: Effect.fnUntraced(function* (query, { address }) {
    const url = `${address}/html/`;
    // A word that begins with "!" would redirect to another site.
    const form = new URLSearchParams({ q: query.replace(/(^|\s)!+/g, "$1"), b: "", kl: "wt-wt" });
    const reply = yield* call(name, {
      url,
      method: "POST",
      headers: { accept: "text/html", "content-type": "application/x-www-form-urlencoded", referer: url },
      body: form.toString(),
    });

    const html = bodyText(reply);
    if (reply.status === 202 || /<form[^>]+id=["']challenge-form/.test(html)) {
      return yield* new Rejected({ message: `${name} answered with a bot challenge.` });
    }
    if (reply.status !== 200) return yield* failedWith(name, reply.status);
    return yield* parse("duckduckgo", html, `${name}'s answer`);
  }),
};
