import { existsSync, readFileSync } from "node:fs";
import { Effect, Exit, Scope } from "effect";
import { expect, test } from "vitest";
import { Claims } from "../../actors/claims.ts";
import { findProgram } from "../support/process.ts";
import {
  allText,
  brief,
  call,
  delegating,
  gate,
  isTask,
  results,
  turns,
  turnsTaken,
  withChildren,
} from "../support/scripts.ts";
import { startVak } from "../support/vak.ts";

const delegate = (...briefs) => call("delegate", { briefs });
const done = { text: "Together." };

test("a failed part stays missing through a correction, and can be dropped only after one", async () => {
  const vak = await startVak({
    script: withChildren(
      { Menu: () => ({ text: "I wrote menu.md." }) },
      delegating((request) => {
        const drop = call("stop_child", { child: allText(request).match(/Helper (\S+)/)?.[1] });
        return turns(delegate(brief("Menu")), drop, done, done, drop, done)(request);
      }),
    ),
  });
  const id = await vak.ask("Go");
  const { tasks: [task] } = await vak.until(id, { tasks: [{ state: "partial" }] });
  expect(results(vak.requests.findLast(isTask))[1].text).toMatch(/^Rejected/);

  await vak.say(id, "Shorter", { target: task.id });
  await vak.until(id, { tasks: [{ state: "partial", result: { revision: 2 } }] });
  await vak.say(id, "Skip the menu", { target: task.id });
  await vak.until(id, { tasks: [{ state: "complete", result: { revision: 3 } }] });
});

test.for([[true, "complete"], [false, "partial"]])(
  "a part of the same title makes a failure good only if briefed after it (%s)",
  async ([later, state]) => {
    const [bad, good] = [brief("Menu", { goal: "Boast." }), brief("Menu")];
    const vak = await startVak({
      script: withChildren(
        { Menu: (request) => ({ text: allText(request).includes("Boast") ? "I wrote menu.md." : "Soup." }) },
        delegating(
          later
            ? turns(delegate(bad), delegate(good), done)
            : turns(delegate({ ...bad, paths: ["x"] }, { ...good, paths: ["x"] }), done),
        ),
      ),
    });
    expect((await vak.settled(await vak.ask("Go"))).tasks[0].state).toBe(state);
  },
);

test.skipIf(!findProgram("bwrap"))(
  "a correction during a child's check reaches it before anything lands",
  async () => {
    const writing = (content) => call("write_file", { path: "a.md", content });
    const vak = await startVak({
      script: withChildren(
        { Edit: turns(writing("slow"), { text: "Done." }, writing("corrected"), { text: "Done." }) },
        delegating(
          turns(delegate(brief("Edit", { paths: ["a.md"], check: "grep corrected a.md || sleep 60" })), done),
        ),
      ),
    });
    const id = await vak.ask("Go");
    const { tasks: [task] } = await vak.until(id, {
      tasks: [{ children: [{ activity: "Checking its work" }] }],
    });
    await vak.say(id, "Differently", { target: task.id });

    await vak.until(id, { tasks: [{ state: "complete" }] });
    expect(readFileSync(`${vak.home}/files/a.md`, "utf8")).toBe("corrected");
  },
);

test("edits that have begun to land when Stop comes are finished and reported", async () => {
  const vak = await startVak({
    script: withChildren(
      { Edit: turns(call("write_file", { path: "a.md", content: "New" }), { text: "Done." }) },
      delegating(turns(delegate(brief("Edit", { paths: ["a.md"] })), done)),
    ),
  });
  const holding = Scope.makeUnsafe();
  await vak.run(
    Claims.use(({ take }) => take([`${vak.home}/files`], "write")).pipe(
      Effect.provideService(Scope.Scope, holding),
    ),
  );
  const id = await vak.ask("Go");
  const { tasks: [task] } = await vak.until(id, { tasks: [{ children: [{}] }] });
  await expect.poll(() => vak.get(`/api/actors/${task.children[0].id}`)).toMatchObject({
    state: { open: "landing" },
  });
  await vak.post(`/api/tasks/${task.id}/stop`);
  expect(existsSync(`${vak.home}/files/a.md`)).toBe(false);
  await vak.run(Scope.close(holding, Exit.void));

  await vak.until(id, { tasks: [{ state: "stopped", children: [{ state: "complete" }] }] });
  expect((await vak.get(`/api/tasks/${task.id}/details`)).sources).toEqual([{
    kind: "written",
    address: "a.md",
  }]);
});

test("a task that failed while pausing takes its children along when it is tried again", async () => {
  const thinking = gate();
  let hasFailed = false;
  const vak = await startVak({
    script: withChildren(
      { Asks: turns(call("ask_parent", { question: "Which?" }), { text: "Fine." }) },
      delegating(async (request) => {
        if (turnsTaken(request) === 0) return delegate(brief("Asks"));
        if (hasFailed) return done;
        await thinking.pass();
        hasFailed = true;
        return { error: { status: 401, message: "No." } };
      }),
    ),
  });
  const id = await vak.ask("Go");
  await thinking.reached;
  const { tasks: [task] } = await vak.read(id);
  await vak.post(`/api/tasks/${task.id}/pause`);
  thinking.open();
  await vak.until(id, { tasks: [{ state: "failed" }] });
  await vak.post(`/api/tasks/${task.id}/retry`);

  await vak.until(id, { tasks: [{ state: "complete", children: [{ state: "complete" }] }] });
});
