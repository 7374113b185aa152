/**
 * One stream of hints for all of a browser's tabs, since HTTP/1.1 allows only six connections.
 * The tab with the latest claim holds the stream and passes on what it hears. If it closes or falls silent,
 * another claims it.
 */

/** A hint without a conversation means that anything may have changed. */
export interface Hint {
  readonly conversation?: string;
  readonly draft?: boolean;
}

type TabMessage = { readonly claim: number } | { readonly hint: Hint } | { readonly left: true };

/** The server sends a hint at least every 20 seconds. */
const SILENCE_MS = 45_000;
const RECONNECT_MS = 1000;

export function listenForHints(onHint: (hint: Hint) => void): void {
  const tabs = new BroadcastChannel("vak");
  const tell = (message: TabMessage): void => tabs.postMessage(message);
  let held: { readonly claim: number; readonly stream: EventSource } | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function claimIn(ms: number): void {
    clearTimeout(timer);
    timer = setTimeout(claim, ms);
  }

  function release(): void {
    held?.stream.close();
    held = undefined;
  }

  function hear(hint: Hint): void {
    claimIn(SILENCE_MS);
    onHint(hint);
  }

  function claim(): void {
    release();
    if (document.hidden) return;
    held = { claim: Date.now() + Math.random(), stream: new EventSource("/hints") };
    tell({ claim: held.claim });
    claimIn(SILENCE_MS);
    held.stream.onmessage = ({ data }) => {
      const hint: Hint = JSON.parse(data);
      tell({ hint });
      hear(hint);
    };
    held.stream.onerror = () => {
      tell({ hint: {} });
      onHint({});
      claimIn(RECONNECT_MS);
    };
  }

  tabs.onmessage = ({ data }: MessageEvent<TabMessage>) => {
    if ("hint" in data) hear(data.hint);
    else if ("left" in data) claimIn(Math.random() * 200);
    else if (held && held.claim > data.claim) tell({ claim: held.claim });
    else {
      release();
      claimIn(SILENCE_MS);
    }
  };

  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return claim();
    if (held) tell({ left: true });
    release();
  });
  claim();
}
