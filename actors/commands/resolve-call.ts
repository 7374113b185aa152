/** Matches a model's call to a tool that this actor may use, with valid arguments. */
import { Result } from "effect";
import * as z from "zod";
import { Rejected, type Tool } from "../../connectors/tools/tool.ts";
import type { ActorKind } from "../../machines/charts.ts";
import type { CallBlock } from "../../machines/model.ts";

export function resolveCall(
  toolbox: readonly Tool[],
  kind: ActorKind,
  { name, args, malformed }: CallBlock,
): Result.Result<{ tool: Tool; args: unknown }, Rejected> {
  const reject = (message: string): Result.Result<never, Rejected> => Result.fail(new Rejected({ message }));
  const tool = toolbox.find((tool) => tool.name === name && tool.offeredTo.includes(kind));
  if (!tool) {
    const offered = toolbox.filter((tool) => tool.offeredTo.includes(kind)).map((tool) => tool.name);
    return reject(`There is no tool named "${name}" here. Use one of: ${offered.join(", ")}.`);
  }
  if (malformed) return reject(`The arguments were not whole JSON (${malformed}). Call ${name} again.`);

  // Models often send null for an argument that they mean to leave out.
  const parsed = tool.args.safeParse(
    Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null)),
  );
  if (parsed.success) return Result.succeed({ tool, args: parsed.data });
  return reject(
    `Wrong arguments for ${name}. Correct them and call it again.\n${z.prettifyError(parsed.error)}`,
  );
}
