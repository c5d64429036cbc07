import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createScorer, fit } from "../../src/index.ts";
import { mean } from "../../src/stats/describe.ts";
import { parseLines, scratchFolder, sumscope } from "../support/process.ts";
import { inventTask, toLines } from "../support/quality.ts";

const records = inventTask();
const input = toLines(records);
const FIT = ["fit", "--target", "pyramid", "--features", "R1,Lsl", "--repeats", "1"];

test("fit shows a held-out result beside ROUGE-2, and score applies what it saved", async () => {
  const path = join(scratchFolder(), "mine.json");
  const { stdout, stderr } = await sumscope([...FIT, "--method", "cca", "--no-stem", "--save", path], { input });
  expect(stdout).toMatch(/both held out.*\nlevel +predictor +ROUGE-2 recall +gain\nsystem +0\.9\d\d \[.*\nsummary /);
  expect(stderr).toContain("only 12 systems");
  expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({ formatVersion: 1, settings: { stem: false } });

  const scored = parseLines((await sumscope(["score", "--json", "--predictor", path], { input })).stdout);
  // Least squares leaves no error on average.
  expect(mean(scored.map(({ predictions, human }) => predictions.mine - human.pyramid))).toBeCloseTo(0, 9);
});

test("--save replaces a file only with --overwrite, and --out and --json give the same predictor", async () => {
  const [path, out] = ["mine.json", "run"].map((name) => join(scratchFolder(), name));
  writeFileSync(path, "earlier work");
  expect((await sumscope([...FIT, "--save", path], { input })).status).toBe(1);
  expect(readFileSync(path, "utf8")).toBe("earlier work");

  const { stdout } = await sumscope([...FIT, "--save", path, "--overwrite", "--out", out, "--json"], { input });
  for (const file of [path, join(out, "predictor.json")]) {
    expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(JSON.parse(stdout));
  }
});

test("a broken record stops the fit, with its line", async () => {
  const result = await sumscope(FIT, { input: `${input}\n{"summary": ` });
  expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("stdin, line 97: Not valid") });
});

test("a spreadsheet with its own headings gives the same predictor as JSON Lines", async () => {
  const records = Array.from({ length: 25 }, (_, i) => ({
    system: `s${i % 5}`,
    topic: `t${Math.floor(i / 5)}`,
    mine: ((i * 7) % 11) / 4,
    human: { style: ((i * i) % 13) / 8 },
  }));
  const cells = ({ system, topic, mine, human }) => [system, topic, mine, human.style].join(";").replaceAll(".", ",");
  const table = ["Ratings, May", "SYSTEM;TOPIC;MINE;STYLE", ...records.map(cells)].join("\r\n");
  const [fromTable, fromJson] = await Promise.all(
    [table, records.map((record) => JSON.stringify(record)).join("\n")].map(async (input) => {
      const { stdout } = await sumscope(["fit", "--target", "style", "--features", "mine", "--json"], { input });
      return JSON.parse(stdout.toLowerCase());
    }),
  );
  expect(fromTable).toEqual(fromJson);
});

test("fit says when one feature does as well as the predictor, and not when it takes two", async () => {
  const rows = Array.from({ length: 160 }, (_, i) => ({
    system: i % 16,
    topic: Math.floor(i / 16),
    a: Math.sin(i * i),
    b: Math.cos(7 * i * i),
  }));
  const run = (target, ...flags) =>
    sumscope(["fit", "--features", "a,b", "--repeats", "1", ...flags], {
      input: toLines(rows.map((row) => ({ ...row, human: { quality: target(row) } }))),
    });
  expect((await run(({ b }) => b)).stdout).toMatch(
    /^summary +b +1\.000 .*Within topics, the predictor does not beat b alone/ms,
  );
  expect((await run(({ b }) => b, "--json")).stderr).toContain("does not beat b alone");
  expect((await run(({ a, b }) => a + b)).stdout).not.toContain("Within topics, the predictor");
});

test("fit works out a metric that the records lack, and score then does so for the predictor", async () => {
  const path = join(scratchFolder(), "mine.json");
  const flags = ["fit", "--target", "pyramid", "--features", "chrf,Lsl", "--repeats", "1", "--json"];
  const direct = JSON.parse((await sumscope([...flags, "--save", path], { input })).stdout);
  const { stdout } = await sumscope(["score", "--json", "--predictor", path], { input });
  expect(JSON.parse((await sumscope(flags, { input: stdout })).stdout).weights).toEqual(direct.weights);
  expect(Object.keys(direct.weights)).toEqual(["scores.chrf.value", "Lsl"]);
  expect(mean(parseLines(stdout).map(({ predictions, human }) => predictions.mine - human.pyramid))).toBeCloseTo(0, 9);
});

test("a predictor gives no number far outside its range, and warns once of that and of a prediction off the scale", () => {
  const rows = Array.from({ length: 25 }, (_, i) => ({
    system: i % 5,
    topic: Math.floor(i / 5),
    mine: i % 7,
    human: { quality: 1 + (i % 7) / 2 },
  }));
  const { predictor } = fit(rows, { features: ["mine"], repeats: 1, onWarning() {} });
  const warnings = [];
  const { score } = createScorer({
    metrics: [],
    predictors: { p: predictor },
    onWarning: (message) => warnings.push(message),
  });
  const predicted = [0, 6, 20, 30, 7].map((mine) => score({ id: mine, summary: "", mine }).predictions.p);
  expect(predicted.map((value) => value === null)).toEqual([false, false, true, true, false]);
  expect(warnings).toEqual([
    expect.stringMatching(/^20: mine is 20, outside .*\(0 to 6\)/),
    expect.stringMatching(/^7: the predictor p gives 4\.\d+, outside .*\(1 to 4\)/),
  ]);
});
