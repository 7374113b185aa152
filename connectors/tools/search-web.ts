import { Effect, Result } from "effect";
import * as z from "zod";
import { searchSources } from "./search-sources.ts";
import { type Hit, MAX_HITS, needsSetUp, type SearchService } from "./search/service.ts";
import { type Content, defineTool, Rejected, type ToolContext } from "./tool.ts";

export const searchWeb = defineTool({
  name: "search_web",
  description: "Search the web. Read a result with fetch_page before relying on it.",
  args: z.object({ query: z.string().trim().min(1).max(400) }),
  offeredTo: ["conversation", "outcome", "child"],
  readOnly: true,
  activity: ({ query }) => `Searching the web for “${query}”`,
  run: ({ query }, { search }) => searchInTurn(searchSources[search.provider], query, search),
});

/** Stops at the first service with results. The text accounts for every service that was tried. */
export const searchInTurn = Effect.fnUntraced(function* (
  services: readonly SearchService[],
  query: string,
  settings: ToolContext["search"],
): Effect.fn.Return<Content, Rejected> {
  const lines: string[] = [];
  let setup: Rejected["setup"];
  let answeredBy: string | undefined;

  for (const service of services) {
    const hits = yield* Effect.result(ask(service, query, settings));
    if (Result.isFailure(hits)) {
      lines.push(hits.failure.message);
      setup ??= hits.failure.setup;
      continue;
    }

    answeredBy = service.name;
    if (hits.success.length > 0) {
      lines.push(`Results from ${service.name}:`, ...hits.success.slice(0, MAX_HITS).map(describe));
      break;
    }
    lines.push(`${service.name} found nothing.`);
  }

  if (!answeredBy) return yield* new Rejected({ message: `The search failed. ${lines.join(" ")}`, setup });
  return { text: lines.join("\n\n"), sources: [{ kind: "search", address: answeredBy, title: query }] };
});

function ask(
  service: SearchService,
  query: string,
  settings: ToolContext["search"],
): Effect.Effect<Hit[], Rejected> {
  const address = service.address ?? settings.url?.trim();
  const key = settings.key?.trim() ?? "";
  if (address && (key || !service.needsKey)) return service.search(query, { address, key });

  return Effect.fail(needsSetUp(`${service.name} has no ${address ? "key" : "address"}.`));
}

function describe({ title, url, snippet }: Hit, index: number): string {
  const summary = snippet.replace(/\s+/g, " ").slice(0, 500).toWellFormed();
  return `${index + 1}. ${title}\n${url}\n${summary}`.trim();
}
