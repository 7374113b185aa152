import { DOMParser } from "linkedom";
import { MAX_HTML_TAGS } from "../limits.ts";
import { Unreadable } from "./unreadable.ts";

/** The part of the DOM that is used here. The full types would leak browser globals into the server. */
export interface HtmlNode {
  readonly nodeName: string;
  readonly textContent: string;
  readonly innerHTML: string;
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
  removeAttribute(name: string): void;
  querySelector(selector: string): HtmlNode | null | undefined;
  querySelectorAll(selector: string): HtmlNode[];
  remove(): void;
}

export function parseHtml(html: string): { readonly documentElement: HtmlNode } {
  if (html.split("<", MAX_HTML_TAGS + 1).length > MAX_HTML_TAGS) {
    throw new Unreadable("is too large a page to read. Look for a version in parts.");
  }
  // HTML lets a page leave these tags out, but linkedom does not supply them.
  const isWhole = /<html[\s>]/i.test(html) && /<body[\s>]/i.test(html);
  const whole = isWhole ? html : `<html><body>${html.replace(/<\/?(!doctype|html|head|body)\b[^>]*>/gi, "")}`;
  return new DOMParser().parseFromString(whole, "text/html");
}

export function textOf(node: HtmlNode | null | undefined): string {
  return node?.textContent.replace(/\s+/g, " ").trim() ?? "";
}
