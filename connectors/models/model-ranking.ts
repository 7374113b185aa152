/** Chooses among a provider's models by name and price, so that a newer catalogue brings newer choices. */
import type { Api, Model } from "@earendil-works/pi-ai";

/** The everyday line of each of the main providers. */
const EVERYDAY: Record<string, RegExp> = {
  anthropic: /^claude-sonnet-\d+(-\d)?$/,
  openai: /^gpt-[\d.]+(-sol)?$/,
  google: /^gemini-[\d.]+-flash$/,
  openrouter: /^anthropic\/claude-sonnet-[\d.]+$/,
};

/** Trials, models for one purpose, dearer fast lanes and dated snapshots. */
const SPECIALISED =
  /preview|beta|exp|research|guard|audio|voxtral|image|vision|code|fast|speed|-\d\d-20\d\d$|:/i;
/** US dollars a million input tokens. Above it, a model is a choice to make on purpose. */
const EVERYDAY_PRICE = 3;

const byVersion = new Intl.Collator("en", { numeric: true });

/** The default, then the others with the latest of each line first. */
export function recommendedFirst(provider: string, models: readonly Model<Api>[]): Model<Api>[] {
  const latestFirst = models.toSorted((a, b) => byVersion.compare(b.id, a.id));
  const general = latestFirst.filter(({ id, cost }) => !SPECIALISED.test(id) && cost.input <= EVERYDAY_PRICE);
  const recommended = latestFirst.find(({ id }) => EVERYDAY[provider]?.test(id)) ??
    general.toSorted((a, b) => b.cost.input - a.cost.input)[0];
  return recommended ? [recommended, ...latestFirst.filter((model) => model !== recommended)] : latestFirst;
}

/** The first of the models whose names begin with the most of this name's words. */
export function closestTo(id: string, models: readonly Model<Api>[]): Model<Api> | undefined {
  const words = id.split(/[-/.]/);
  const shared = models.map((model) => {
    const theirs = model.id.split(/[-/.]/);
    const differs = words.findIndex((word, at) => word !== theirs[at]);
    return differs < 0 ? words.length : differs;
  });
  return models[shared.indexOf(Math.max(...shared))];
}
