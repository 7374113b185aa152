/** Enter sends, unsent text and its target survive a reload, and the text stays until the server has stored it. */
import { scrollToEnd } from "./scroll.ts";
import { targetChip } from "./target.ts";

export function enhanceComposer(form: HTMLFormElement): void {
  const text = form.querySelector("textarea");
  const key = form.querySelector<HTMLInputElement>("[name=key]");
  const files = form.querySelector<HTMLInputElement>("[name=files]");
  const chosen = form.querySelector<HTMLElement>(".chosen-files");
  if (!text || !key || !files || !chosen) return;

  const slot = `draft ${form.getAttribute("action")}`;
  const remember = (): void =>
    sessionStorage.setItem(slot, JSON.stringify([text.value, key.value, chip?.get()]));
  const chip = targetChip(form, () => {
    remember();
    text.focus();
  });
  const [keptText = "", keptKey = key.value, keptTarget] = JSON.parse(sessionStorage.getItem(slot) ?? "[]");
  if (!text.value) [text.value, key.value] = [keptText, keptKey];
  if (chip?.get()) remember();
  else chip?.set(keptTarget ?? undefined);
  text.addEventListener("input", remember);

  const showFiles = (names = Array.from(files.files ?? [], ({ name }) => name)): void => {
    chosen.textContent = names.join(", ");
    chosen.hidden = names.length === 0;
  };
  const dropFiles = (): void => {
    files.value = "";
    showFiles();
  };
  files.addEventListener("change", () => showFiles());
  chosen.addEventListener("click", dropFiles);

  text.addEventListener("keydown", (event) => {
    if (
      event.key !== "Enter" || event.shiftKey || event.isComposing || matchMedia("(pointer: coarse)").matches
    ) return;
    event.preventDefault();
    if (text.value.trim() || files.value) form.requestSubmit();
  });

  // Whatever is typed or chosen while a send is in flight belongs to the next message.
  const held = (): { text: string; file?: File; target?: string } => ({
    text: text.value,
    file: files.files?.[0],
    target: chip?.get()?.id,
  });
  let sent = held();
  form.addEventListener("htmx:before:request", () => sent = held());
  form.addEventListener("vak:sent", () => {
    if (text.value.startsWith(sent.text)) text.value = text.value.slice(sent.text.length);
    if (chip?.get()?.id === sent.target) chip?.set(undefined);
    key.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
    remember();
    if (files.files?.[0] === sent.file) dropFiles();
    scrollToEnd();
  });
}
