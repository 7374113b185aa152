/**
 * Keeps a page current. A hint only says that something changed; the page then asks for whatever follows its
 * own cursor, one request at a time. Lost, repeated or reordered hints therefore cannot duplicate anything.
 */
import type { Htmx } from "htmx.org";
import { listenForHints } from "./hints.ts";
import { holdPlace, openAtLatest } from "./scroll.ts";

/** The library sets this global as it loads. */
declare const htmx: Htmx;

const RETRY_MS = 2000;

export function keepLive(): void {
  let behind = false;
  let fetching = false;

  async function catchUp(): Promise<void> {
    behind = true;
    if (fetching || document.hidden) return;
    fetching = true;
    while (behind) {
      behind = false;
      const reached = await update().then(() => true, () => false);
      document.querySelector("#offline")?.toggleAttribute("hidden", reached);
      if (reached) continue;
      behind = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    fetching = false;
  }

  openAtLatest();
  listenForHints(({ conversation, draft }) => {
    const { watch } = cursor();
    if (!conversation || (watch ? watch === conversation : !draft)) void catchUp();
  });
  document.addEventListener("visibilitychange", catchUp);
  document.addEventListener("vak:done", catchUp);
  document.addEventListener("vak:sent", catchUp);
}

async function update(): Promise<void> {
  const response = await fetch(cursor().url ?? "", { headers: { "HX-Request": "true" } });
  if (response.status === 401) location.reload();
  if (!response.ok) throw new Error(`Vak answered ${response.status}.`);
  const text = await response.text();
  const restorePlace = holdPlace();
  await htmx.swap({ text, target: document.body, sourceElement: document.body, swap: "none" });
  restorePlace();
}

function cursor(): DOMStringMap {
  return document.querySelector<HTMLElement>("#cursor")?.dataset ?? {};
}
