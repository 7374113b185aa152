/** Which services get a query under each setting. No setting falls back to another's services. */
import type { SearchSettings } from "../../machines/tool.ts";
import { brave } from "./search/brave.ts";
import { duckDuckGo } from "./search/duckduckgo.ts";
import { searxng } from "./search/searxng.ts";
import type { SearchService } from "./search/service.ts";
import { tavily } from "./search/tavily.ts";
import { wikipedia } from "./search/wikipedia.ts";

/** In the order that they are tried. */
export const searchSources: Record<SearchSettings["provider"], readonly SearchService[]> = {
  keyless: [duckDuckGo, wikipedia],
  searxng: [searxng],
  brave: [brave],
  tavily: [tavily],
};

/** The names that Settings shows after "queries go to". */
export function searchDestinations(provider: SearchSettings["provider"]): string[] {
  return searchSources[provider].map(({ name }) => name);
}
