import { expect, test } from "vitest";
import { claimsSend, isSend, namedFiles, requiredFiles } from "../../machines/wording.ts";
import { doing } from "../support/scripts.ts";
import { decide, openShop } from "../support/shop.ts";
import { startVak } from "../support/vak.ts";

const writing = (path: string) => ({ name: "write_file", args: { path, content: "x" } });

test.each([
  ["a named file that was written", [writing("out/report.md")], "Done.", ["report.md"], []],
  ["a named file that was not", [writing("other.md")], "I wrote report.md.", [
    "The report, saved as `my report.md`",
  ], ["my report.md does not exist."]],
  ["a file outside the workspace", [], "Done.", ["../data/server.json"], [
    "../data/server.json does not exist.",
  ]],
  ["a send that never happened", [], "All done.", ["Send: the invitation"], [
    "There is no receipt for “Send: the invitation”.",
  ]],
  ["a bare claim", [], "I sent it.", [], [
    "The text says that something was sent, but this task sent nothing.",
  ]],
  ["a drafted letter", [], "Dear Sam,\n\nI sent you the form last week.", [
    "An email to be sent to Sam",
    "A blog post",
  ], []],
])("the runtime judges %s", async (_name, steps, text, deliverables, missing) => {
  const vak = await startVak({ script: doing(steps, text, { deliverables }) });

  const { tasks: [task], messages } = await vak.settled(await vak.ask("Go"));

  expect([task.state, messages.find(({ result }) => result).result.missing]).toEqual([
    missing.length ? "partial" : "complete",
    missing,
  ]);
});

test.each([
  ["the named address", ["lamp"], "/orders", "complete"],
  ["another address", ["lamp"], "/refunds", "partial"],
  ["an address that only begins alike", ["lamp"], "/order", "partial"],
  ["an address below the named one", ["lamp"], "/", "complete"],
  ["the address after a correction", ["bad", "lamp"], "/orders", "complete"],
  ["the address, and then a refusal", ["lamp", "bad"], "/orders", "partial"],
])("a receipt from %s", async (_name, bodies, path, state) => {
  const shop = openShop(({ body }) => body === "bad" ? new Response(null, { status: 400 }) : undefined);
  const script = doing(bodies.map((body) => shop.post(body)), "Done.", {
    deliverables: [`Send: ${shop.url}${path}`],
  });
  const vak = await startVak({ script, settings: { allowHosts: [shop.host] } });
  const id = await vak.ask("Go");

  await decide(vak, "approval", "always");

  expect((await vak.settled(id)).tasks[0].state).toBe(state);
});

test.each([
  ["notes/März.csv and summary.md.", ["notes/März.csv", "summary.md"]],
  ["A comparison of Node.js with example.com, e.g. version 2.5", []],
  ["jobs.md listing the jobs posted this week", ["jobs.md"]],
  ["`my notes.md`: what is not in a.txt", ["my notes.md"]],
  ["old.txt renamed to new.txt", ["new.txt"]],
  ["old.txt (deleted)", []],
  ["A summary of the attached contract.pdf", []],
  ["contract.pdf summed up in three lines", []],
  ["A summary of https://example.org/page.html", []],
])("%j names the files %j", (deliverable, files) => {
  expect(namedFiles(deliverable)).toEqual(files);
});

test.each([[[], "partial"], [[writing("report.md")], "complete"]])(
  "a criterion that a file exists is checked: after %j the task is %s",
  async (steps, state) => {
    const vak = await startVak({ script: doing(steps, "Done.", { criteria: ["report.md exists"] }) });

    expect((await vak.settled(await vak.ask("Go"))).tasks[0].state).toBe(state);
  },
);

test.each([
  "old.txt no longer exists",
  "Quotes contract.pdf exactly",
  "errors.log is written if a row fails",
])(
  "the criterion %j asks for no file",
  (criterion) => expect(requiredFiles(criterion)).toEqual([]),
);

test.each([
  ["Send the order", true],
  ["POST https://example.org/orders", true],
  ["Post-mortem in pm.md", false],
  ["Send-off speech", false],
  ["jobs.md listing the jobs posted this week", false],
  ["A summary of the invoices sent in May", false],
  ["A guide to the DELETE statement", false],
])("that %j is a send is %s", (deliverable, expected) => {
  expect(isSend(deliverable)).toBe(expected);
});

test.each([
  ["All done. I sent it.", true],
  ["Your message has been sent.", true],
  ["The order has been placed and the email was sent.", true],
  ["The note is ready. I've emailed it to Sam.", true],
  ["I ordered one lamp.", true],
  ["Done. Sent!", true],
  ["I ordered the rows by date.", false],
  ["I paid close attention to the totals.", false],
  ["The order was placed on 3 May.", false],
  ["Your message has not been sent.", false],
  ["Hi Sam. I sent you the form.", false],
])("that %j claims a send is %s", (closing, expected) => {
  expect(claimsSend(closing)).toBe(expected);
});
