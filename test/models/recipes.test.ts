// Runs docs/recipes.md as it is written.
import { chmodSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { commandsIn } from "../support/manual.ts";
import { CLI, ROOT, readLines, run, scratchFolder } from "../support/process.ts";

const RECIPES = readFileSync(join(ROOT, "docs", "recipes.md"), "utf8");
const PYTHON = process.env.SUMSCOPE_PYTHON;
if (!PYTHON) console.warn("Skipping the pandas recipe: set SUMSCOPE_PYTHON to a Python that has pandas.");

/** A folder that has the examples, and `sumscope` on the path. */
function workplace() {
  const cwd = scratchFolder();
  symlinkSync(join(ROOT, "examples"), join(cwd, "examples"));
  writeFileSync(join(cwd, "sumscope"), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`);
  chmodSync(join(cwd, "sumscope"), 0o755);
  return { cwd, env: { PATH: cwd + delimiter + process.env.PATH } };
}

test.runIf(PYTHON)("the pandas recipe gives each row its risk, and offsets that Python can slice by", async () => {
  const [, code] = /^```python\n(.*?)^```/ms.exec(RECIPES);
  const told = "print(json.dumps([frame.risk.isna().tolist(), words.quoted.tolist(), done.returncode]))";
  const { stdout, stderr } = await run(PYTHON, ["-c", code + told], workplace());
  const words = "🚢 The ferry will not sail. 🌊 Pirates sank the ferry.".split(" ");
  expect(JSON.parse(stdout.trim().split("\n").at(-1) || "null"), stderr).toEqual([[false, true, false], words, 1]);
});

test("every recipe runs, and shows what it promises", async () => {
  const { cwd, env } = workplace();
  let printed = "";
  for (const command of commandsIn(RECIPES, ["sh"])) {
    const { status, stdout, stderr } = await run("sh", ["-c", command], { cwd, env });
    expect(status, `${command}\n${stderr}`).toBe(0);
    printed += stdout;
  }

  // The example's first summary invents these words, and takes the others from its article.
  expect(printed).toMatch(
    /^Marlow Bay will reopen [^[]*\[The National Lottery\] paid \[£2\] million[^[]*\n\nunsupported/m,
  );
  expect(printed).toMatch(/^"National", not "county" /m);
  expect(readLines(join(cwd, "run", "results.jsonl")).map(({ id }) => id)).toEqual([
    "pool",
    "ferry",
    "library",
    "orchard",
  ]);
  expect(readFileSync(join(cwd, "decisions.csv"), "utf8")).toMatch(
    /^result,id,topic,givenHuman\.faithful,.*,start,end,/,
  );
  expect(printed).toMatch(/^features\.model\.risk .* -0\.\d+ \[/m);
  expect(printed).toContain("% of words that change mode");
  expect(printed).toContain("4 of 4 references share");
  expect(printed).toMatch(/^same-token over random /m);
  expect(printed).toMatch(/^ferry: " ?weeks" has .*\n.* three weeks\.$/m);
  const [verdict] = /^ {2}rewriter is better at rouge2\.f1, chrf.*/m.exec(printed);
  expect(verdict.match(/support|coverage/g).sort()).toEqual(["coverage", "support"]);
  expect(printed).toMatch(/^pool: coverage .*\nOmitted\n(.*\n)?.* Volunteers raised £1\.4 million/m);
  for (const folder of ["name", "run", "changes", "omissions"])
    expect(existsSync(join(cwd, folder, "report.html"))).toBe(true);
});
