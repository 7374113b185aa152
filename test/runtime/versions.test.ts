import { writeFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { Effect } from "effect";
import { expect, test } from "vitest";
import { newSnapshot, restore, storedForm } from "../../machines/charts.ts";
import { migrate } from "../../storage/database.ts";
import { migrations } from "../../storage/migrations.ts";
import { delegating, never } from "../support/scripts.ts";
import { startVak } from "../support/vak.ts";

test("a home from a newer Vak is refused", async () => {
  const vak = await startVak();
  await vak.sql("INSERT INTO migrations VALUES (99)");
  await vak.close();

  await expect(startVak({ home: vak.home })).rejects.toThrow(/written by a newer Vak \(format 99/);
});

test("a database that is not one is refused with its path", async () => {
  const vak = await startVak();
  await vak.close();
  writeFileSync(`${vak.home}/data/vak.db`, "not a database, but long enough to have a header".repeat(10));

  await expect(startVak({ home: vak.home })).rejects.toThrow(/cannot open .*vak.db/);
});

test("missing migrations run once, all or none", async () => {
  const vak = await startVak();
  const added = [...migrations, ["CREATE TABLE added (id TEXT)"]];

  await expect(vak.run(migrate([...added, ["NOT SQL"]]))).rejects.toThrow();
  await expect(vak.sql("SELECT * FROM added")).rejects.toThrow();
  await vak.run(Effect.andThen(migrate(added), migrate(added)));
  expect(await vak.sql("SELECT * FROM added")).toEqual([]);
});

test("an old snapshot passes through each later upgrade in order", () => {
  const { context } = storedForm(newSnapshot("outcome"));
  const upgrades = [
    (stored) => ({ ...stored, value: "halted" }),
    (stored) => ({ ...stored, value: stored.value.replace("halted", "stopped") }),
  ];

  expect(restore("outcome", 1, { value: "cancelled", context }, upgrades).value).toBe("stopped");
  expect(restore("outcome", 3, { value: "complete", context }, upgrades).value).toBe("complete");
});

test.each([
  ["snapshot = '{'", /cannot be read/],
  ["snapshot = replace(snapshot, 'thinking', 'dreaming')", /dreaming/],
  ["version = 99", /newer Vak/],
])("an actor with %s is set aside untouched, and the rest start", async (damage, cause) => {
  const vak = await startVak({ script: delegating(never), settings: { concurrency: 2 } });
  const [first, second] = [await vak.ask("One"), await vak.ask("Two")];
  const { tasks: [task] } = await vak.until(first, { state: "idle", tasks: [{ state: "working" }] });
  await vak.until(second, { state: "idle", tasks: [{ state: "working" }] });
  await vak.close();
  const file = new DatabaseSync(`${vak.home}/data/vak.db`);
  file.exec(`UPDATE actors SET ${damage} WHERE id = '${task.id}'`);
  const damaged = { ...file.prepare(`SELECT * FROM actors WHERE id = '${task.id}'`).get() };
  file.close();

  const again = await startVak({ script: () => ({ text: "Done." }), home: vak.home });

  expect(await again.settled(second)).toMatchObject({ tasks: [{ state: "complete" }] });
  await expect(again.get(`/api/tasks/${task.id}`)).rejects.toThrow(cause);
  expect(await (await again.request("GET", `/conversations/${first}`)).text()).toContain("set aside");
  expect(await again.sql(`SELECT * FROM actors WHERE id = '${task.id}'`)).toEqual([damaged]);
});
