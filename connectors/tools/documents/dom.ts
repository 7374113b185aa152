/// <reference lib="dom" />
import { parseHTML } from "linkedom";
import { MAX_HTML_TAGS } from "../limits.ts";
import { Unreadable } from "./unreadable.ts";

export function parseHtml(html: string): Document {
  if (html.split("<", MAX_HTML_TAGS + 1).length > MAX_HTML_TAGS) {
    throw new Unreadable("is too large a page to read. Look for a version in parts.");
  }
  // HTML lets a page leave these tags out, but linkedom does not supply them.
  const isWhole = /<html[\s>]/i.test(html) && /<body[\s>]/i.test(html);
  const whole = isWhole ? html : `<html><body>${html.replace(/<\/?(!doctype|html|head|body)\b[^>]*>/gi, "")}`;
  return parseHTML(whole).document;
}

export function textOf(node: Element | null | undefined): string {
  return node?.textContent.replace(/\s+/g, " ").trim() ?? "";
}
