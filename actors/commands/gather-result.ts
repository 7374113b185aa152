/** Makes a task's result from its closing text and from what its journal shows that it really did. */
import { Effect } from "effect";
import type { SqlClient } from "effect/sql/SqlClient";
import type { Actor } from "../../machines/actor.ts";
import type { Answer } from "../../machines/events.ts";
import { partId } from "../../machines/ids.ts";
import { textOf } from "../../machines/model.ts";
import { notices } from "../../machines/notices.ts";
import { readEvents } from "../../storage/journal.ts";

export const gatherResult = Effect.fnUntraced(
  function* (task: Actor): Effect.fn.Return<Answer, never, SqlClient> {
    const [closing] = yield* readEvents(task, { types: ["model.replied"], last: 1 });
    if (!closing) return yield* Effect.die(`${task.id} has no closing text.`);
    const steps = yield* readEvents(task, { types: ["tool.finished"] });
    const sources = new Map(
      steps.flatMap(({ source }) => source ? [[JSON.stringify(source), source] as const] : []),
    );

    return {
      type: "result.published",
      result: {
        id: partId(task.id, "r1"),
        kind: "document",
        revision: 1,
        title: task.snapshot.context.title,
        markdown: textOf(closing.reply),
        sources: [...sources.values()],
        missing: closing.reply.cut ? [notices.cut] : [],
      },
    };
  },
);
