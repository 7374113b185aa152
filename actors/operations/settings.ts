/** Reading and changing settings. */
import { Effect } from "effect";
import { listProviders } from "../../connectors/models/catalogue.ts";
import { Sandbox } from "../../connectors/tools/commands/sandbox.ts";
import { searchDestinations } from "../../connectors/tools/search-sources.ts";
import type { Access } from "../../machines/actor.ts";
import type { SettingsView } from "../../machines/choices.ts";
import { invalid } from "../../machines/refusal.ts";
import { searchKeyName, type SettingsPatch } from "../../machines/settings.ts";
import { SearchSettings } from "../../machines/tool.ts";
import { Home } from "../../storage/home.ts";
import { readPermissions } from "../../storage/permissions.ts";
import { Preferences, profileOf } from "../preferences.ts";
import { spendByDay } from "../projections.ts";
import type { Services } from "../services.ts";
import { Writer } from "../writer.ts";
import { answerKeptMessages } from "./conversations.ts";
import { freeHeldWork } from "./decisions.ts";
import { hasPassword } from "./sign-in.ts";

/** Takes effect at once: queued tasks get any new slots, held work any new room, and kept messages any new model. */
export const changeSettings = Effect.fnUntraced(
  function* (access: Access, patch: SettingsPatch, secrets?: Record<string, string | undefined>) {
    const { settings } = yield* (yield* Preferences).change(access, patch, secrets);
    yield* (yield* Writer).wake([]);
    yield* answerKeptMessages(access);
    if (patch.limits) yield* freeHeldWork(access);
    return settings;
  },
);

export const readSettingsView = Effect.fnUntraced(
  function* (access: Access): Effect.fn.Return<SettingsView, never, Services> {
    const { settings, secrets } = yield* profileOf(access);
    return {
      settings,
      fixed: Object.keys((yield* Preferences).overrides.settings),
      providers: yield* Effect.promise(listProviders),
      searches: SearchSettings.shape.provider.options.map((provider) => ({
        provider,
        destinations: searchDestinations(provider),
        hasKey: searchKeyName(provider) in secrets,
      })),
      permissions: yield* readPermissions(access),
      spend: yield* spendByDay(access),
      noSandbox: (yield* yield* Sandbox).missing,
      hasPassword: yield* hasPassword(access),
      folder: (yield* Home).files,
    };
  },
);

export const chooseSearch = Effect.fnUntraced(
  function* (access: Access, search: SearchSettings, key?: string) {
    const name = searchKeyName(search.provider);
    const needsKey = search.provider === "brave" || search.provider === "tavily";
    if (needsKey && !key && !(yield* profileOf(access)).secrets[name]) {
      return yield* invalid("This search service needs a key. Paste the one from your account there.");
    }
    return yield* changeSettings(access, { search }, needsKey && key ? { [name]: key } : {});
  },
);
