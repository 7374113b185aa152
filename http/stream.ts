/** Server-sent events driven by the feed. Changes are coalesced, so a slow reader never piles anything up. */
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import { type Change, Feed } from "../actors/feed.ts";
import type { Ctx } from "./env.ts";
import { identify } from "./sign-in.tsx";

/** Well inside the idle time-outs of common proxies. */
const HEARTBEAT_MS = 20_000;
const DRAFT_INTERVAL_MS = 50;
const CHANGE_INTERVAL_MS = 10;

export interface Subscription {
  readonly wants?: (change: Change) => boolean;
  /** Called once at the start, then with what changed, or with nothing as a heartbeat. */
  readonly send: (stream: SSEStreamingApi, changes: readonly Change[] | "start") => Promise<unknown>;
}

export async function streamChanges(c: Ctx, { wants = () => true, send }: Subscription): Promise<Response> {
  const { site: { run, closing }, access } = c.var;
  const feed = await run(Feed.useSync((feed) => feed));

  c.header("X-Accel-Buffering", "no");
  return streamSSE(c, async (stream) => {
    const pending = new Map<string, Change>();
    let wake = (): void => {};
    const end = (): void => stream.abort();
    const unwatch = feed.watch(access, (change) => {
      if (!wants(change)) return;
      if (!change.draft || !pending.has(change.conversation)) pending.set(change.conversation, change);
      wake();
    });
    stream.onAbort(() => wake());
    closing.addEventListener("abort", end);

    try {
      await send(stream, "start");
      for (let checkedAt = Date.now(); !stream.aborted && !closing.aborted;) {
        if (pending.size === 0) {
          await new Promise<void>((resolve) => {
            const timer = setTimeout(resolve, HEARTBEAT_MS);
            wake = () => resolve(clearTimeout(timer));
          });
        }
        if (stream.aborted) break;
        if (Date.now() - checkedAt >= HEARTBEAT_MS) {
          if (!await identify(c)) break;
          checkedAt = Date.now();
        }
        const changes = [...pending.values()];
        pending.clear();
        await send(stream, changes);
        await stream.sleep(changes.some(({ draft }) => draft) ? DRAFT_INTERVAL_MS : CHANGE_INTERVAL_MS);
      }
    } finally {
      unwatch();
      closing.removeEventListener("abort", end);
    }
  });
}
