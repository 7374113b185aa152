/** A conversation follows its end only for a reader who is already there. */

const NEAR_END_PX = 120;

export function scrollToEnd(): void {
  if (document.querySelector("#timeline")) scrollTo(0, document.documentElement.scrollHeight);
}

/** Call before new content lands; call what it returns afterwards. */
export function holdPlace(): () => void {
  const atEnd = innerHeight + scrollY >= document.documentElement.scrollHeight - NEAR_END_PX;
  const last = document.querySelector("#timeline > :last-child");
  return () => {
    if (!atEnd) return;
    scrollToEnd();
    if (document.querySelector("#timeline > :last-child") !== last) showStartOfResult();
  };
}

/** A reload keeps its place, and a link to one item goes there. */
export function openAtLatest(): void {
  const [visit] = performance.getEntriesByType("navigation");
  if (location.hash || !(visit instanceof PerformanceNavigationTiming) || visit.type !== "navigate") return;
  scrollToEnd();
  showStartOfResult();
}

function showStartOfResult(): void {
  const result = document.querySelector("#timeline > :last-child > .result");
  if (result && result.getBoundingClientRect().top < NEAR_END_PX / 2) result.scrollIntoView();
}
