// Users' files, through the commands and the library's functions.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { align, correlate, explain, ground, loadSummarizer, summarize } from "../../src/index.ts";
import { parseLines, sumscope } from "../support/process.ts";
import { folderOf } from "../support/reading.ts";
import { tiny } from "../support/tiny.ts";

const model = await loadSummarizer(tiny("bart-summarizer"));
afterAll(() => model.dispose());

const LISTED = { source: ["The dam held.", "It rained."], summary: ["It held.", "It rained."], documents: 2 };
const JOINED = {
  source: "The dam held.\n\nIt rained.",
  documents: [
    { start: 0, end: 13 },
    { start: 15, end: 25 },
  ],
  givenDocuments: 2,
};

test.each([
  ["summarize", summarize, "givenSummary"],
  ["explain", explain, "summary"],
  ["ground", ground, "summary"],
  ["align", align, "summary"],
])("%s takes lists of documents and sentences", async (_, work, field) => {
  const result = await work(model, LISTED, { lm: tiny("gpt2"), maxLength: 5, minLength: 2, onWarning() {} });
  expect(result).toMatchObject({ ...JOINED, [field]: "It held.\nIt rained." });
});

test("score takes them too, and an empty reference lowers no score", async () => {
  const input = JSON.stringify({ ...LISTED, references: ["It held. It rained.", ""] });
  const { stdout } = await sumscope(["score", "--json"], { input: `${input}\n` });
  expect(parseLines(stdout)).toMatchObject([{ ...JOINED, scores: { rouge1: { f1: 1 } } }]);
});

test("--join names the ids without a match, and a run notices that the joined file has changed", async () => {
  const cwd = folderOf({ "a.csv": "id,reference\na,it held\nb,it fell", "b.tsv": "id\tprediction\na\tit held" });
  const score = () => sumscope(["score", "a.csv", "--join", "b.tsv", "--out", "run", "--json"], { cwd });
  const { stdout, stderr } = await score();
  expect(parseLines(stdout)).toMatchObject([{ id: "a", scores: { rouge1: { f1: 1 } } }]);
  expect(stderr.match(/1 id\(s\) have no match in b.tsv: b\./g)).toHaveLength(1);
  writeFileSync(join(cwd, "b.tsv"), "id\tprediction\na\tit fell");
  expect((await score()).stderr).toContain("holds another run");
});

test("correlate reads a joined spreadsheet with thousands points, a padded name and a total", async () => {
  const cwd = folderOf({
    "a.csv": "id;system;topic;n;x\n1; a ;s;800;0,5\n2;a;t;1.200;1\n3;b;s;2.000;1\n4;c;s;4.000;2\n5;Total;;8.000;4,5",
    "b.csv": "id,coherence\n1,1\n2,1\n3,3\n4,2\n5,7",
  });
  const { stdout } = await sumscope(["correlate", "a.csv", "--join", "b.csv", "--metrics", "n", "--json"], { cwd });
  // Pearson's r of (1, 2, 4) and (1, 3, 2).
  expect(parseLines(stdout)).toMatchObject([{ size: 3, value: expect.closeTo(1 / Math.sqrt(28 / 3), 6) }]);
});

test("correlate takes numbers written as text, and refuses one that could be two", () => {
  const records = (values) => values.map((bert, i) => ({ system: i, bert, human: { x: i } }));
  expect(correlate(records(["0.125", "1.125", "2.125"]))[0].metrics[0].value).toBeCloseTo(1);
  expect(() => correlate(records(["850", "950", "1.050"]))).toThrow("could be a decimal or a number of thousands");
});
