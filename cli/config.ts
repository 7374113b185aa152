/** What the environment says. It wins over Settings. */
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as z from "zod";
import type { Overrides } from "../actors/preferences.ts";
import { COMPATIBLE, type ModelRef } from "../machines/model.ts";
import { hostList, modelKeyName, Settings, WebAddress } from "../machines/settings.ts";
import { Failure } from "./failure.ts";

export interface Config {
  readonly home: string;
  readonly token: string | undefined;
  readonly publicUrl: URL | undefined;
  readonly overrides: Overrides;
}

const text = z.string().optional();

const Environment = z.object({
  VAK_HOME: text,
  VAK_TOKEN: text,
  VAK_PUBLIC_URL: WebAddress.optional(),
  VAK_MODEL: text,
  VAK_MODEL_URL: WebAddress.optional(),
  VAK_MODEL_KEY: text,
  VAK_MODEL_CONTEXT: z.coerce.number("Give the window as a whole number of tokens, such as 8192").int().min(
    1024,
  ).optional(),
  VAK_ALLOW_HOSTS: z.string().transform(hostList).pipe(Settings.shape.allowHosts).optional(),
});
type Environment = z.infer<typeof Environment>;

export function readConfig(variables: Record<string, string | undefined>): Config {
  const given = Object.keys(Environment.shape).map((name) => [name, variables[name]?.trim() || undefined]);
  const parsed = Environment.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    throw new Failure(
      parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}.`).join("\n"),
      2,
    );
  }

  const env = parsed.data;
  const model = modelOf(env);
  return {
    home: resolve(env.VAK_HOME?.replace(/^~(?=$|\/)/, homedir()) ?? join(homedir(), "vak-home")),
    token: env.VAK_TOKEN,
    publicUrl: env.VAK_PUBLIC_URL ? new URL(env.VAK_PUBLIC_URL) : undefined,
    overrides: {
      settings: {
        ...model && { models: [model] },
        ...env.VAK_ALLOW_HOSTS && { allowHosts: env.VAK_ALLOW_HOSTS },
      },
      secrets: model && env.VAK_MODEL_KEY ? { [modelKeyName(model)]: env.VAK_MODEL_KEY } : {},
    },
  };
}

function modelOf(
  { VAK_MODEL: name, VAK_MODEL_URL: url, VAK_MODEL_CONTEXT: window }: Environment,
): ModelRef | undefined {
  if (!name && url) {
    throw new Failure("VAK_MODEL_URL is set but VAK_MODEL is not. Set it to the model's name.", 2);
  }
  if (!name) return undefined;
  if (url) return { provider: COMPATIBLE, model: name, url, window };
  const [, provider, model] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  if (provider && model) return { provider, model, window };
  throw new Failure(
    `VAK_MODEL is "${name}". Write it as provider/model, or set VAK_MODEL_URL for your own server.`,
    2,
  );
}
