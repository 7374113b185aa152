import { expect } from "vitest";
import { browserTest, send, signIn } from "../support/browser.ts";
import { serveModel, serveVak } from "../support/process.ts";
import { delegating, gate, never } from "../support/scripts.ts";
import { temporaryFolder } from "../support/vak.ts";

const words = (text: string) => text.replace(/\s+/g, " ").trim();

browserTest(
  "the tab closes mid-answer and reopens: the text goes on without repeats, and Stop works",
  async () => {
    const [closed, reopened] = [gate(), gate()];
    async function* text() {
      yield "One.\n\nTwo";
      await closed.pass();
      yield " and three.\n\nFour";
      await reopened.pass();
      yield ".\n\nFive";
      await never();
    }
    const model = await serveModel(() => ({ text: text() }));
    const page = await signIn(await serveVak({ VAK_HOME: temporaryFolder(), ...model.variables }));
    await send(page, "Count");
    await page.getByText("Two", { exact: true }).waitFor();
    const [browser, address] = [page.context(), page.url()];
    await page.close();

    closed.open();
    const again = await browser.newPage();
    await again.goto(address);
    await again.getByText("Four").waitFor();
    reopened.open();
    await again.getByText("Five").waitFor();
    expect(words(await again.locator("#draft").innerText())).toBe("One. Two and three. Four. Five");
    await again.getByRole("button", { name: "Stop" }).click();

    await again.getByText("This answer is incomplete.").waitFor();
    expect(words(await again.locator("main").innerText()).match(/One\. Two and three\. Four\. Five/g))
      .toHaveLength(1);
    await expect.poll(() => model.requests[0].signal.aborted).toBe(true);
  },
);

browserTest(
  "journey 15: reload, reconnect and reordered events make no duplicates, and draft and scroll stay",
  async () => {
    const gates = [gate(), gate()];
    let finished = 0;
    const model = await serveModel(delegating(async () => {
      await gates[finished].pass();
      return { text: "A long result.\n\n".repeat(40) };
    }));
    const variables = { VAK_HOME: temporaryFolder(), ...model.variables };
    const vak = await serveVak(variables);
    const page = await signIn(vak);
    const composer = page.getByRole("textbox", { name: "Message" });
    await send(page, "First job");
    gates[0].open();
    await page.locator(".result").waitFor();
    finished = 1;
    await send(page, "Second job");
    await page.getByText("I have started on it.").nth(1).waitFor();
    await composer.fill("An unsent thought");
    await page.evaluate(() => scrollTo(0, 300));

    await vak.kill();
    await page.getByText("Vak is out of reach").waitFor();
    gates[1].open();
    await serveVak(variables, { port: vak.port });
    await page.locator(".result").nth(1).waitFor();
    await page.evaluate((conversation) => {
      const tabs = new BroadcastChannel("vak");
      for (let n = 0; n < 30; n++) tabs.postMessage({ hint: { conversation, draft: n % 2 === 0 } });
    }, page.url().split("/").at(-1));
    await page.waitForTimeout(300);

    const state = async () => ({
      items: await page.locator("#timeline > li").evaluateAll((items) =>
        items.map(({ id, innerText }) => [id, innerText])
      ),
      draft: await composer.inputValue(),
      scroll: await page.evaluate(() => scrollY),
      offline: await page.getByText("Vak is out of reach").isVisible(),
    });
    const live = await state();
    await page.reload();

    expect(live).toMatchObject({ draft: "An unsent thought", scroll: 300, offline: false });
    expect(live.items).toHaveLength(8);
    await expect.poll(state).toEqual(live);
  },
);

browserTest("a send whose answer is lost keeps its text, and sending again makes one message", async () => {
  const model = await serveModel(() => ({ text: "Got it." }));
  const vak = await serveVak({ VAK_HOME: temporaryFolder(), ...model.variables });
  const page = await signIn(vak);
  const { id } = await vak.post("/api/conversations");
  await page.goto(`${vak.url}/conversations/${id}`);
  await page.route("**/messages", async (route) => {
    await route.fetch();
    await route.abort();
  }, { times: 1 });

  await send(page, "Only once");
  await page.getByText("Nothing you typed is lost").waitFor();
  await page.getByRole("button", { name: "Send" }).click();

  await expect.poll(() => page.getByRole("textbox", { name: "Message" }).inputValue()).toBe("");
  expect((await vak.settled(id)).messages).toMatchObject([{ text: "Only once" }, { text: "Got it." }]);
});
