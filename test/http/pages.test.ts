import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { draftUpdate, wholeDraft } from "../../views/draft.tsx";
import { render } from "../../views/render.tsx";
import { texts } from "../support/client.ts";
import { form, page } from "../support/pages.ts";
import { call, delegating, isTask, results } from "../support/scripts.ts";
import { startVak } from "../support/vak.ts";

test("text from people and models stays text on every page", async () => {
  const markup =
    '<script>alert(1)</script><hx-partial hx-target="body">x</hx-partial><img src=x onerror=alert(1)>';
  const markdown =
    `${markup}\n\n[a](javascript:alert(1)) [b](/sign-out) ![c](https://tracker.example/p.png)\n\n\`\`\`html\n${markup}\n\`\`\``;
  const vak = await startVak({
    script: delegating(
      (request) => results(request).length === 0 ? call("read_file", { path: markup }) : { text: markdown },
      { title: markup },
    ),
  });
  const id = await vak.ask(markup);
  const { tasks: [task] } = await vak.settled(id);

  for (const path of ["/", "/conversations", `/conversations/${id}`, `/details/${task.id}`]) {
    const main = (await page(vak, path)).querySelector("main");
    expect(main.querySelectorAll("script, hx-partial, img, [style]")).toHaveLength(0);
    expect(main.textContent).toContain("<script>alert(1)</script>");
  }
  const links = (await page(vak, `/conversations/${id}`)).querySelectorAll(".prose a");
  expect(links.map((link) => link.getAttribute("href"))).toEqual([
    "/files?path=%2Fsign-out",
    "https://tracker.example/p.png",
  ]);
});

test("a form sent twice makes one conversation, and one that is refused gives the text back", async () => {
  const vak = await startVak({ script: () => ({ text: "Hello." }) });
  const send = (text) => vak.request("POST", "/conversations", form({ key: "k", text }));

  const places = [await send("Two\r\nlines"), await send("Two\r\nlines")].map(({ headers }) =>
    headers.get("Location")
  );
  const refused = await send("x".repeat(200_001));

  expect(places[0]).toBe(places[1]);
  expect(texts(await vak.settled(places[0].split("/").at(-1)))).toEqual(["Two\nlines", "Hello."]);
  expect(refused.status).toBe(413);
  expect(parseHTML(await refused.text()).document.querySelector("textarea").textContent).toHaveLength(
    200_001,
  );
  expect((await vak.get("/api/conversations")).items).toHaveLength(1);
});

test("a workspace file is only ever a download, and nothing outside the workspace is", async () => {
  const vak = await startVak();
  vak.putFile("Zoë's page.html", "<script>alert(1)</script>");

  const { headers } = await vak.request("GET", "/files?path=Zoë's page.html");

  expect([headers.get("Content-Type"), headers.get("Content-Disposition")]).toEqual([
    "application/octet-stream",
    "attachment; filename*=UTF-8''Zo%C3%AB%27s%20page.html",
  ]);
  expect((await vak.request("GET", "/files?path=../data/vak.db")).status).toBe(404);
});

test("every message of a long conversation can be reached, once", async () => {
  const vak = await startVak({ script: () => ({ text: "Yes." }) });
  const id = await vak.ask("0");
  for (let n = 1; n < 150; n++) await vak.say(id, String(n));
  await vak.settled(id);

  const said = [];
  let pages = 0;
  for (let path = `/conversations/${id}`; path; pages++) {
    const document = await page(vak, path);
    said.unshift(...document.querySelectorAll(".said").map(({ textContent }) => Number(textContent)));
    path = document.querySelector("a[href*=upTo]")?.getAttribute("href");
  }

  expect(pages).toBeGreaterThan(1);
  expect(said).toEqual(Array.from({ length: 150 }, (_, n) => n));
  expect(vak.requests.some(isTask)).toBe(false);
});

test.each([
  ["paragraphs", "", "Some words in a short paragraph.\n\n"],
  ["one block of code", "```js\n", "const value = compute(1, 2);\n"],
  ["one list", "", "- an item of the list\n"],
])("streaming ten times as much of %s costs about ten times the bytes", (_name, opening, piece) => {
  function bytes(pieces: number) {
    const draft = { id: "d", text: opening };
    let { cursor } = wholeDraft(undefined);
    let total = 0;
    for (let n = 0; n < pieces; n++) {
      draft.text += piece;
      const update = draftUpdate(draft, cursor);
      cursor = update.cursor;
      total += render({ assets: "", zone: "UTC", now: 0 }, update.view).length;
    }
    return total;
  }

  expect(bytes(2000) / bytes(200)).toBeLessThan(12);
});
