/** The home folder: `files/` is the workspace that tools see, and `data/` is Vak's own, for its owner only. */
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { Context, Data, Effect, Layer, Schedule } from "effect";

export class Home extends Context.Service<Home, HomePaths>()("vak/Home") {}

export interface HomePaths {
  readonly root: string;
  readonly files: string;
  readonly data: string;
}

/** Vak cannot start on this home. The message says why, and what to do. */
export class HomeError extends Data.TaggedError("HomeError")<{
  readonly reason: "inUse" | "unusable";
  readonly message: string;
}> {}

export function homePaths(root: string): HomePaths {
  return { root, files: join(root, "files"), data: join(root, "data") };
}

/** Holds the folder until the layer ends. The system drops the lock if the process dies. */
export function lockedHome(root: string): Layer.Layer<Home, HomeError> {
  return Layer.effect(
    Home,
    Effect.gen(function* () {
      const paths = homePaths(root);
      const file = yield* Effect.acquireRelease(openLock(paths), (file) => Effect.sync(() => file.close()));
      const message =
        `Another Vak is already using ${root}. Use that one, stop it, or set VAK_HOME to another folder.`;
      yield* Effect.sync(() => file.tryLockSync(true)).pipe(
        Effect.filterOrFail((locked) => locked, () => new HomeError({ reason: "inUse", message })),
        // A Vak that was just told to stop needs a moment to let go.
        Effect.retry({ schedule: Schedule.spaced("50 millis"), times: 20 }),
      );
      return paths;
    }),
  );
}

function openLock({ root, files, data }: HomePaths): Effect.Effect<Deno.FsFile, HomeError> {
  return Effect.tryPromise({
    try: async () => {
      await mkdir(files, { recursive: true, mode: 0o700 });
      await mkdir(data, { recursive: true, mode: 0o700 });
      return await Deno.open(join(data, "lock"), { create: true, write: true });
    },
    catch: (cause) =>
      new HomeError({
        reason: "unusable",
        message: `Vak cannot write to ${root} (${cause}). Set VAK_HOME to a folder that you can write to.`,
      }),
  });
}
