// Runs docs/recipes.md as it is written.
import { chmodSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { commandsIn } from "../manual.ts";
import { CLI, ROOT, readLines, run, scratchFolder } from "../support.ts";

test("every recipe runs, and shows what it promises", async () => {
  const cwd = scratchFolder();
  symlinkSync(join(ROOT, "examples"), join(cwd, "examples"));
  writeFileSync(join(cwd, "sumscope"), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`);
  chmodSync(join(cwd, "sumscope"), 0o755);

  let printed = "";
  for (const command of commandsIn(readFileSync(join(ROOT, "docs", "recipes.md"), "utf8"), ["sh"])) {
    const env = { PATH: cwd + delimiter + process.env.PATH };
    const { status, stdout, stderr } = await run("sh", ["-c", command], { cwd, env });
    expect(status, `${command}\n${stderr}`).toBe(0);
    printed += stdout;
  }

  // The example's first summary invents these words, and takes the others from its article.
  expect(printed).toMatch(/^Marlow Bay will reopen [^[]*\[(The )?National Lottery paid £2 million\]/m);
  expect(printed).toMatch(/^"National", not "county" /m);
  expect(readLines(join(cwd, "run", "results.jsonl")).map(({ id }) => id)).toEqual([
    "pool",
    "ferry",
    "library",
    "orchard",
  ]);
  expect(readFileSync(join(cwd, "decisions.csv"), "utf8")).toMatch(/^result,id,topic,human\.faithful,.*,start,end,/);
  expect(printed).toMatch(/^features\.model\.risk .* -0\.\d+ \[/m);
  expect(printed).toContain("% of words that change mode");
  expect(printed).toContain("4 of 4 references share");
  expect(printed).toMatch(/^same-token over random /m);
  expect(printed).toMatch(/^ferry: " ?weeks" has .*\n.* three weeks\.$/m);
  for (const folder of ["name", "run", "changes"]) expect(existsSync(join(cwd, folder, "report.html"))).toBe(true);
});
