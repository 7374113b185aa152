import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { browserTest, send, signIn } from "../support/browser.ts";
import { GREETING, mending, mendingBrief, putRepository } from "../support/change.ts";
import { findProgram, serveModel, serveVak } from "../support/process.ts";
import { allText, brief, call, delegating, gate, never, turns, withChildren } from "../support/scripts.ts";
import { temporaryFolder } from "../support/vak.ts";

browserTest(
  "a person stops a helper, applies a change, replies to it and corrects a route",
  async ({ skip }) => {
    if (!findProgram("bwrap")) skip();
    const spelling = gate();
    const site = turns(call("delegate", { briefs: [mendingBrief, brief("Colours")] }), {
      text: "It is mended.",
    });
    const model = await serveModel(withChildren(
      { Spelling: async (request) => (await spelling.pass(), mending(request)), Colours: never },
      delegating((request) => allText(request).includes("Mend the site") ? site(request) : never()),
    ));
    const home = temporaryFolder();
    putRepository(home);
    const page = await signIn(await serveVak({ VAK_HOME: home, ...model.variables }));
    await send(page, "Mend the site");

    await page.getByText("Working on “Spelling” and “Colours”").click();
    spelling.open();
    await page.getByText("Working on “Colours”").waitFor();
    await page.getByRole("button", { name: "Stop Colours" }).click();
    await page.getByRole("button", { name: "Apply" }).click();
    await page.getByText("Applied to your files.").waitFor();
    expect(readFileSync(`${home}/files/${GREETING}`, "utf8")).toMatch(/^Hello/);
    expect(await page.locator(".helper strong:visible").allInnerTexts()).toEqual(["Complete", "Stopped"]);

    const chip = page.getByRole("checkbox", { name: "Replying to The job" });
    await page.locator(".result").getByRole("link", { name: "Reply" }).click();
    await chip.click();
    expect(await chip.count()).toBe(0);
    await page.locator(".task").getByRole("link", { name: "Reply" }).click();
    await page.reload();
    expect(await chip.isChecked()).toBe(true);
    await send(page, "Be brief");
    await page.getByText("Sent to “The job” as a correction").waitFor();
    await page.getByText("Earlier version 1").waitFor();
    await page.getByText("Version 2", { exact: true }).waitFor();
    expect(await chip.count()).toBe(0);

    await send(page, "And the footer");
    await page.getByText("Started “Job 2”").click();
    await page.getByRole("button", { name: "The job" }).click();
    await page.getByRole("group", { name: "Task: Job 2" }).getByText("Stopped").waitFor();
    await expect.poll(() => page.getByText("Sent to “The job” as a correction").count()).toBe(2);

    await page.getByText("Sent to “The job” as a correction").first().click();
    await page.getByRole("button", { name: "A new task" }).click();
    await page.getByRole("group", { name: "Task: Be brief" }).waitFor();
    await page.getByText("Started “The job”").click();
    await page.getByRole("button", { name: "Be brief" }).waitFor();
  },
);
