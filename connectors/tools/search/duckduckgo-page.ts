/** Runs in the parser's worker. */
import { parseHtml, textOf } from "../documents/dom.ts";
import type { Hit } from "./service.ts";

export function readHits(html: string): Hit[] {
  const results = parseHtml(html).documentElement.querySelectorAll(".web-result:not(.result--ad)");

  return Array.from(results).flatMap((result) => {
    const link = result.querySelector("h2 a[href]");
    const target = link && URL.parse(link.getAttribute("href") ?? "", "https://duckduckgo.com");
    if (!target) return [];

    // A link may go through DuckDuckGo's redirect, which carries the real address in `uddg`.
    const url = target.searchParams.get("uddg") ?? target.href;
    return [{ title: textOf(link), url, snippet: textOf(result.querySelector(".result__snippet")) }];
  });
}
