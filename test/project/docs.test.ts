// The manual names only pages, headings, flags and functions that exist.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import * as library from "../../src/index.ts";
import { captures, commandsIn, flagsByCommand, flagsIn } from "../support/manual.ts";
import { ROOT } from "../support/process.ts";

const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((file) => `docs/${file}`)].filter((file) =>
  file.endsWith(".md"),
);

const read = (page) => readFileSync(join(ROOT, page), "utf8");

/** As GitHub spells them. */
const anchorsOf = (page) =>
  captures(read(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const flags = await flagsByCommand();

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const broken = captures(read(page), /\]\((?!https?:)([^)]+)\)/g).filter((link) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test.each(PAGES)("the commands, flags and imports of %s exist", (page) => {
  const text = read(page);
  const calls = commandsIn(text, ["sh", "console"]).flatMap((line) => captures(line, /\bsumscope (\w[^|#]*)/g));
  for (const call of calls) {
    const [first, second] = call.split(" ");
    const own = flags.get(`${first} ${second}`) ?? flags.get(first);
    expect(own, call).toEqual(expect.arrayContaining(flagsIn(call)));
  }
  const known = [...flags.values()].flat();
  expect(captures(text, /`(--[a-z][\w-]*)/g).filter((flag) => !known.includes(flag))).toEqual([]);
  const imported = captures(text, /import \{(.*)\} from "sumscope"/g).flatMap((names) => names.match(/\w+/g));
  expect(imported.filter((name) => !(name in library))).toEqual([]);
});

test("the README lists every page, and the manual names every command and function", () => {
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
  const manual = PAGES.map(read).join("\n");
  const names = [...[...flags.keys()].map((command) => `sumscope ${command}`), ...Object.keys(library)];
  expect(names.filter((name) => !manual.includes(name))).toEqual([]);
});
