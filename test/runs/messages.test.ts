// The library's messages name options, and the CLI's name flags.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scoreAll } from "../../src/index.ts";
import { flagsByCommand } from "../support/manual.ts";
import { ROOT, sumscope } from "../support/process.ts";

/** The page may show commands to type. */
const LIBRARY = readdirSync(join(ROOT, "src"), { recursive: true })
  .filter((file) => /(?<!\.test)\.ts$/.test(file) && !/^(cli|report[\\/]page)[\\/]/.test(file))
  .map((file) => ({ file, text: readFileSync(join(ROOT, "src", file), "utf8") }));

const FLAGS = [...(await flagsByCommand()).values()].flat();

const found = (pattern) =>
  LIBRARY.flatMap(({ file, text }) => [...text.matchAll(pattern)].map(([, name]) => ({ file, name })));

test("no flag is named outside cli/", () => {
  expect(found(/(--[a-z][\w-]*)/g).filter(({ name }) => FLAGS.includes(name))).toEqual([]);
  expect(found(/[ `](--\$\{)/g)).toEqual([]);
});

test("a record's error names an option to a program and a flag to the CLI, and quotes the user's text as it is", async () => {
  const record = { "`fields`": "a", "--field": "b", reference: "c" };
  const { value } = await scoreAll([record]).next();
  const { stderr } = await sumscope(["score"], { input: JSON.stringify(record) });
  expect(value.error).toContain('Name its column with `fields: {"summary":"COLUMN"}`.');
  expect(stderr).toContain("Name its column with --field summary=COLUMN.");
  for (const message of [value.error, stderr]) expect(message).toContain("`fields`, --field, reference");
});

// Last, since the import changes how this process spells options.
test("every option that a message names has a flag", async () => {
  const { flagFor } = await import("../../src/cli/flag-names.ts");
  const flags = FLAGS.map((flag) => flag.replace("--no-", "--"));
  const named = found(/\boption\("(\w+)"/g);
  expect(named.length).toBeGreaterThan(0);
  expect(named.filter(({ name }) => !flags.includes(flagFor(name)))).toEqual([]);
});
