import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const MAY_IMPORT = {
  machines: [],
  storage: ["machines"],
  connectors: ["machines"],
  actors: ["machines", "storage", "connectors"],
  views: ["machines"],
  http: ["machines", "actors", "views"],
};

const sources = (folder: string) =>
  globSync(`${folder}/**/*.{ts,tsx}`).map((path) => ({ path, text: readFileSync(path, "utf8") }));

test.each(Object.entries(MAY_IMPORT))("%s imports only %j", (folder, allowed) => {
  const imports = sources(folder).flatMap(({ path, text }) =>
    Array.from(
      text.matchAll(/(?:from |import |import\()"(\.[^"]+)"/g),
      ([, target]) => ({ path, to: join(dirname(path), target).split("/")[0] }),
    )
  );

  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter(({ to }) => to !== folder && !allowed.includes(to))).toEqual([]);
});

test("machines have no input, output, clock or randomness, and nothing that needs a live actor", () => {
  const banned =
    /"node:|\bDeno\.|\bfetch\(|Date\.now|new Date\(\)|Math\.random|crypto\.|createActor|sendTo|spawn|invoke:|after: \{/;

  expect(sources("machines").filter(({ text }) => banned.test(text)).map(({ path }) => path)).toEqual([]);
});
