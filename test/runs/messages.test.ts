// The library's messages name options, and the CLI's name flags.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { flagOf } from "../../src/commands/options.ts";
import { allCommands } from "../../src/commands/table.ts";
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

test("no flag is named outside cli/, but where an option declares its own", () => {
  expect(found(/(?<!flag: "(?:-\w, )?)(--[a-z][\w-]*)/g).filter(({ name }) => FLAGS.includes(name))).toEqual([]);
  expect(found(/[ `](--\$\{)/g).map(({ file }) => file)).toEqual([join("commands", "options.ts")]);
});

test("a record's error names an option to a program and a flag to the CLI, and quotes the user's text as it is", async () => {
  const record = { "`fields`": "a", "--field": "b", reference: "c" };
  const { value } = await scoreAll([record]).next();
  const { stderr } = await sumscope(["score"], { input: JSON.stringify(record) });
  expect(value.error).toContain('Name its column with `fields: {"summary":"COLUMN"}`.');
  expect(stderr).toContain("Name its column with --field summary=COLUMN.");
  for (const message of [value.error, stderr]) expect(message).toContain("`fields`, --field, reference");
});

test("every option that a message names has a flag", async () => {
  const flags = FLAGS.map((flag) => flag.replace("--no-", "--"));
  const schemas = (await allCommands()).map(({ options }) => options);
  const hasFlag = (name) => schemas.some((schema) => name in schema && flags.includes(flagOf(schema, name)));
  const named = found(/\boption\("(\w+)"/g);
  expect(named.length).toBeGreaterThan(0);
  expect(named.filter(({ name }) => !hasFlag(name))).toEqual([]);
});
