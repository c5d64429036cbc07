import { expect, test } from "vitest";
import { parseLines, sumscope } from "../support/process.ts";
import { expectClose, expected, toLines } from "../support/quality.ts";

const { grids, results, resamples } = expected("correlations");
const [first, second, human] = grids;
const records = human.flatMap((row, system) =>
  row.map((quality, topic) => ({
    system,
    topic,
    scores: { first: first[system][topic], second: second[system][topic] },
    human: { quality },
  })),
);
const correlate = (input, flags) =>
  sumscope(["correlate", ...flags.split(" ").filter(Boolean)], { input: toLines(input) });
const rowsOfFirst = ({ stdout }) => parseLines(stdout).filter(({ metric }) => metric === "scores.first");

test("gives nlpstats's figures at every level, from records with missing scores", async () => {
  const flags = "--level system,summary,global --coefficient pearson,spearman,kendall --confidence 0.9";
  const result = await correlate(records, `${flags} --baseline second --json`);
  expectClose(
    rowsOfFirst(result).map(({ value, low, high, p }) => [value, low, high, p]),
    results.map(({ value, fisher, williams }) => [value, ...fisher, williams]),
  );
  expect(result.stderr).toContain("4 of 108 records lack");
});

test("says beside Fisher's intervals that they ignore the topics, at the summary level only", async () => {
  const caveat = /ignore the number of topics.*--interval bootstrap/;
  const tables = (await correlate(records, "--level system,summary")).stdout.split("\n\n");
  expect(tables.slice(0, 2).map((table) => caveat.test(table))).toEqual([false, true]);
  expect((await correlate(records, "--level summary --json")).stderr).toMatch(caveat);
  expect((await correlate(records, "--level summary --interval bootstrap --resamples 9")).stdout).not.toMatch(caveat);
});

test("resamples when asked", async () => {
  const flags = `--interval bootstrap --test permutation --resample systems --resamples ${resamples}`;
  const [{ low, high, p }] = rowsOfFirst(await correlate(records, `${flags} --baseline second --json`));
  expectClose([low, high, p], [...results[0].bootstrap.systems, results[0].permutation.systems]);
});

test("ranks a table of system means for a person, with error bars, and says what is undefined", async () => {
  const means = [1, 2, 3, 4, 5].map((x) => ({ system: x, flat: 1, poor: -x, "go.od": x * x, human: { quality: x } }));
  const { stdout, stderr } = await correlate(means, "");
  expect(stdout).toMatch(/\ngo.od .*─● +0.981 \[0.735, 0.999\] +baseline\npoor +● .* -1.000 .*\nflat +n\/a +n\/a\n/);
  expect(stderr).toContain("flat with quality: one side is constant");
});

test("the global level needs neither systems nor topics", async () => {
  const bare = records.map(({ scores, human }) => ({ scores, human }));
  const [{ value }] = rowsOfFirst(await correlate(bare, "--level global --json"));
  expectClose(value, results.find(({ level }) => level === "global").value);
});

test("the global level resamples whole topics even if no system is named", async () => {
  const flags = `--level global --interval bootstrap --resample topics --resamples ${resamples} --json`;
  const unnamed = records.map(({ system, ...rest }) => rest);
  const [{ low, high }] = rowsOfFirst(await correlate(unnamed, flags));
  expectClose([low, high], results.find(({ level }) => level === "global").bootstrap.topics);
});

test.each([
  [records, "--metrics third", 2, "Choose from: scores.first, scores.second"],
  [records, "--human taste", 2, "Choose from: quality"],
  [records, "--level input", 2, "Choose from: system, summary, global"],
  [records, "--baseline scores", 2, "must be one metric"],
  [records.slice(0, 18), "", 1, "would rest on 2 point(s)"],
  [[{ summary: "x", human: { quality: 1 } }], "", 1, "sumscope score INPUT --json | sumscope correlate"],
  [
    [...records, { system: 99, topic: 0, scores: { first: "1,234" } }],
    "",
    1,
    'line 109: The field "scores.first" must be',
  ],
])("explains what is wrong (%#)", async (input, flags, status, message) => {
  expect(await correlate(input, flags)).toMatchObject({ status, stdout: "", stderr: expect.stringContaining(message) });
});
