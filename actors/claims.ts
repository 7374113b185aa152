/**
 * Claims on paths and outside accounts. Reads overlap, and a write waits for whatever it conflicts with, first come
 * first served. All of a caller's claims are taken at once, and it never takes more while it holds some, so nothing
 * can deadlock.
 */
import { sep } from "node:path";
import { Context, Effect, Layer, type Scope } from "effect";

export class Claims extends Context.Service<Claims, {
  /** Held until the scope closes. Tells whether it had to wait. */
  readonly take: (
    names: readonly string[],
    use: "read" | "write",
  ) => Effect.Effect<boolean, never, Scope.Scope>;
}>()("vak/Claims") {}

interface Claim {
  readonly names: readonly string[];
  readonly use: "read" | "write";
  readonly released: PromiseWithResolvers<void>;
}

export const claims: Layer.Layer<Claims> = Layer.sync(Claims, () => {
  const line = new Set<Claim>();
  return {
    take: Effect.fnUntraced(function* (names: readonly string[], use: Claim["use"]) {
      const claim: Claim = { names, use, released: Promise.withResolvers() };
      const ahead = yield* Effect.acquireRelease(
        Effect.sync(() => [...line.add(claim)].filter((other) => other !== claim && conflict(claim, other))),
        () => Effect.sync(() => (line.delete(claim), claim.released.resolve())),
      );
      if (ahead.length > 0) {
        yield* Effect.promise(() => Promise.all(ahead.map(({ released }) => released.promise)));
      }
      return ahead.length > 0;
    }),
  };
});

function conflict(a: Claim, b: Claim): boolean {
  const covers = (outer: string, inner: string): boolean => inner === outer || inner.startsWith(outer + sep);
  return (a.use === "write" || b.use === "write") &&
    a.names.some((one) => b.names.some((other) => covers(one, other) || covers(other, one)));
}
