import { Effect } from "effect";
import { describe, expect, it } from "vitest";
import { searchDestinations, searchSources } from "../../connectors/tools/search-sources.ts";
import { searchInTurn, searchWeb } from "../../connectors/tools/search-web.ts";
import type { Content, ToolContext } from "../../connectors/tools/tool.ts";
import { refusal, run, serve, type Site } from "./world.ts";

/** Every service of the setting is pointed at the double, so no real one is called. */
function search(double: Site, settings: ToolContext["search"]): Promise<Content> {
  const services = searchSources[settings.provider].map((service) => ({ ...service, address: double.url }));
  return Effect.runPromise(searchInTurn(services, "tea & milk", settings));
}

const RESULTS = { results: [{ title: "Tea", url: "https://tea.example/", content: "A drink" }] };
const FIRST_HIT = "1. Tea\nhttps://tea.example/\nA drink";

describe("with no key", () => {
  it("reads DuckDuckGo's page, without its advertisements and redirects", async () => {
    const double = serve(() =>
      new Response(`<div id="links">
        <div class="result web-result result--ad"><h2><a href="https://ad.example/">Buy</a></h2></div>
        <div class="result web-result">
          <h2><a href="//duckduckgo.com/l/?uddg=https%3A%2F%2Ftea.example%2F&amp;rut=1">Tea</a></h2>
          <a class="result__snippet">A <b>drink</b></a>
        </div>
      </div>`)
    );

    expect(await search(double, { provider: "keyless", key: "left-over" })).toEqual({
      text: `Results from DuckDuckGo:\n\n${FIRST_HIT}`,
      sources: [{ kind: "search", address: "DuckDuckGo", title: "tea & milk" }],
    });
    expect(double.requests).toMatchObject([{ method: "POST", body: "q=tea+%26+milk&b=&kl=wt-wt" }]);
  });

  it.each([
    ["answered with a bot challenge.", 200, `<form id="challenge-form"></form>`],
    ["answered with status 500.", 500, ""],
    ["found nothing.", 200, "<p>A new layout</p>"],
  ])("goes on to Wikipedia when DuckDuckGo %s", async (reason, status, page) => {
    const article = { title: "Milk tea", snippet: `<span class="searchmatch">Tea</span> &amp; milk` };
    const double = serve(({ pathname }) =>
      pathname === "/w/api.php"
        ? Response.json({ query: { search: [article] } })
        : new Response(page, { status })
    );
    const { text, sources } = await search(double, { provider: "keyless" });

    expect(text).toBe(
      `DuckDuckGo ${reason}\n\nResults from Wikipedia:\n\n1. Milk tea\n${double.url}/wiki/Milk_tea\nTea & milk`,
    );
    expect(sources?.[0]?.address).toBe("Wikipedia");
    expect(double.requests[1]?.url.searchParams.get("srsearch")).toBe("tea & milk");
  });

  it("fails, naming each service, when none answers", async () => {
    const double = serve(() => new Response("", { status: 429 }));
    expect(await refusal(search(double, { provider: "keyless" }))).toMatch(
      /DuckDuckGo is limit.*Wikipedia is/,
    );
  });
});

describe("SearXNG", () => {
  it("is reached at the person's address with no allowed hosts", async () => {
    const double = serve(() => Response.json(RESULTS));
    const { text } = await run(searchWeb, { query: "tea" }, {
      search: { provider: "searxng", url: `${double.url}/searx/` },
    });

    expect(text).toBe(`Results from SearXNG:\n\n${FIRST_HIT}`);
    expect(double.requests[0]?.url.href).toBe(`${double.url}/searx/search?q=tea&format=json`);
  });

  it("explains a missing address and a server with JSON turned off", async () => {
    const double = serve(() => new Response("", { status: 403 }));
    expect(await refusal(run(searchWeb, { query: "tea" }, {}))).toContain("no address");
    expect(await refusal(search(double, { provider: "searxng" }))).toContain("search.formats");
  });
});

describe("with a key", () => {
  it("asks Brave", async () => {
    const result = { title: "Tea", url: "https://tea.example/", description: "A <strong>drink</strong>" };
    const double = serve(() => Response.json({ web: { results: [result] } }));

    expect((await search(double, { provider: "brave", key: "k" })).text).toContain(FIRST_HIT);
    expect(double.requests[0]?.url.href).toBe(`${double.url}/res/v1/web/search?q=tea+%26+milk&count=8`);
    expect(double.requests[0]?.headers.get("x-subscription-token")).toBe("k");
  });

  it("asks Tavily", async () => {
    const double = serve(() => Response.json(RESULTS));

    expect((await search(double, { provider: "tavily", key: "k" })).text).toContain(FIRST_HIT);
    expect(double.requests).toMatchObject([{
      method: "POST",
      body: `{"query":"tea & milk","max_results":8}`,
    }]);
    expect(double.requests[0]?.headers.get("authorization")).toBe("Bearer k");
  });

  it.each([["brave", 422], ["tavily", 401]] as const)(
    "stops at a missing or wrong %s key, and asks nobody else",
    async (provider, status) => {
      const double = serve(() =>
        Response.json({ error: { code: "SUBSCRIPTION_TOKEN_INVALID" } }, { status })
      );

      expect(await refusal(search(double, { provider }))).toContain("no key");
      expect(await refusal(search(double, { provider, key: "wrong" }))).toContain("refused the key");
      expect(double.requests).toHaveLength(1);
    },
  );
});

it("names where queries go", () => {
  expect(searchDestinations("keyless")).toEqual(["DuckDuckGo", "Wikipedia"]);
  expect(searchDestinations("brave")).toEqual(["Brave Search"]);
});
