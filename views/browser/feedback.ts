/** A form's old message goes when it is sent again, and a request that never arrived says so. */

export function explainLostRequests(): void {
  document.addEventListener("htmx:before:request", ({ target }) => feedbackOf(target)?.replaceChildren());
  document.addEventListener("htmx:error", ({ target }) => {
    const message = document.createElement("p");
    message.className = "bad";
    message.textContent =
      "Vak did not answer. Check that it is running, then try again. Nothing you typed is lost.";
    feedbackOf(target)?.replaceChildren(message);
  });
}

function feedbackOf(target: EventTarget | null): Element | null {
  return target instanceof HTMLFormElement ? target.querySelector(".feedback") : null;
}
