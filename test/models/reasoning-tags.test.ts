import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ReasoningFilter, withoutReasoning } from "../../connectors/models/reasoning-tags.ts";

const SEEDED = { seed: 20_270_314, numRuns: 2000 };

function streamed(text: string, sizes: number[]): string {
  const filter = new ReasoningFilter();
  let shown = "";
  for (let at = 0, turn = 0; at < text.length; turn++) {
    const size = sizes[turn % sizes.length] ?? 1;
    shown += filter.push(text.slice(at, at + size));
    at += size;
  }
  return shown + filter.end();
}

const chunkSizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });

test("wherever the chunks split, reasoning goes and everything else stays", () => {
  const kept = fc.constantFrom(
    "Plain words 🌦 ",
    "a < b and <b>bold</b>, <thin ice> [thin](ice) ",
    "`<think>` ",
    "``a ` <think>b</think>`` ",
    "an escaped \\` tick, ~about~ ",
    "a stray ` tick\n",
    "\n```xml\n<think>code</think>\n```\n",
    "\n````\n```\n<think>\n```\n````\n",
    "\n- ~~~\n  </think> ``` <reasoning>\n  ~~~\n",
  ).map((text) => ({ text, shown: text }));
  const hidden = fc.tuple(
    fc.constantFrom(["<think>", "</think>"], ["<Thinking>", "</Thinking>"], ["[THINK]", "[/THINK]"]),
    fc.constantFrom("", "secret", "a ` tick", "\n```\nopen fence", "</thin <", "<think>"),
  ).map(([[open, close], thought]) => ({ text: open + thought + close, shown: "" }));

  fc.assert(
    fc.property(fc.array(fc.oneof(kept, hidden)), chunkSizes, (parts, sizes) => {
      const text = parts.map((part) => part.text).join("");
      const shown = parts.map((part) => part.shown).join("").trimStart();
      expect([streamed(text, sizes), withoutReasoning(text)]).toEqual([shown, shown]);
    }),
    SEEDED,
  );
});

test("any text comes out the same, however it is chunked", () => {
  const scraps = fc.constantFrom(
    "<think>",
    "</think>",
    "<",
    "think",
    ">",
    "`",
    "```",
    "~",
    "\n",
    " ",
    "\\",
    "🌦",
  );
  fc.assert(
    fc.property(fc.array(scraps, { size: "medium" }), chunkSizes, (parts, sizes) => {
      const text = parts.join("");
      expect(streamed(text, sizes)).toBe(streamed(text, [text.length]));
    }),
    SEEDED,
  );
});

test("reasoning that never ends stays hidden", () => {
  expect(withoutReasoning("Yes. <think>Although</thi")).toBe("Yes. ");
});

test("reasoning whose opening tag was in the prompt is left out of the reply", () => {
  expect(withoutReasoning("They want a list.\n</think>\n\nA coat.")).toBe("A coat.");
});

test.for(["<", "<thinkin", "`", " ", "<think>"])("a megabyte of %o takes linear time", (scrap) => {
  const start = performance.now();
  streamed(scrap.repeat(1_000_000 / scrap.length), [7]);
  expect(performance.now() - start).toBeLessThan(5000);
});
