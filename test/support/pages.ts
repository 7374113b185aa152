/** Pages and forms as a browser without scripts uses them. */
import { parseHTML } from "linkedom";

export const page = async (vak, path) => parseHTML(await (await vak.request("GET", path)).text()).document;

export function form(fields: Record<string, string>): FormData {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) data.set(name, value);
  return data;
}

export const textsOf = (within, selector: string): string[] =>
  within.querySelectorAll(selector).map(({ textContent }) => textContent);
