// Text in other scripts, through the commands.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PhraseTally } from "../../src/explain/tracing/phrases.ts";
import { segmentWords } from "../../src/text/scripts.ts";
import { readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { tiny } from "../support/tiny.ts";

const MODEL = ["--model", tiny("bart-summarizer"), "--threads", "1"];
const URDU = "آج بارش ہوئی۔ کل دھوپ ہوگی۔";
const CHINESE = "今天北京下雨。";

/** A record's result in a new run, and in one that was begun under rules 1. */
async function underBothRules(record, [command, ...flags]) {
  const folder = scratchFolder();
  const [input, out] = [join(folder, "input.jsonl"), join(folder, "run")];
  writeFileSync(input, `${JSON.stringify(record)}\n`.repeat(2));
  const { stdout } = await sumscope([command, input, ...flags, "--out", out, "--limit", "1"]);
  const manifest = join(out, "manifest.json");
  writeFileSync(manifest, JSON.stringify({ ...readJson(manifest), rules: undefined }));
  const { status, stderr } = await sumscope([command, input, ...flags, "--out", out]);
  expect(status, stderr).toBe(0);
  const [now, formerly] = readLines(join(out, "results.jsonl"));
  return { now, formerly, stdout };
}

test("explain finds their sentences and words and gives no tags, except in a run under rules 1", async () => {
  const flags = [...MODEL, "--lm", tiny("bart-pretrained"), "--no-probe", "--method", "none"];
  const { now, formerly, stdout } = await underBothRules({ source: URDU, summary: CHINESE }, ["explain", ...flags]);
  expect([now, formerly].map(({ sentences }) => sentences.length)).toEqual([2, 1]);
  expect(now.words.map(({ text, pos }) => `${text} ${pos}`)).toEqual(["今天 X", "北京 X", "下雨 X", "。 PUNCT"]);
  expect(new Set(now.decisions.map(({ pos }) => pos))).toEqual(new Set(["X", "PUNCT"]));
  expect(formerly.words.map(({ text }) => text)).not.toContain("北京");
  expect(stdout).toMatch(/^北京 +\S/m);
  expect(stdout).toMatch(/^All +3 .*\n\n/m);
});

test("ground's words stay runs between white space, and its evidence is one sentence", async () => {
  const record = { source: URDU, summary: `کل دھوپ ہوگی۔ ${CHINESE}` };
  const { now, formerly } = await underBothRules(record, ["ground", ...MODEL]);
  expect(now.words.map(({ text }) => text)).toEqual(record.summary.split(" "));
  expect([now, formerly].map(({ words }) => words[0].evidence.sentence.start)).toEqual([URDU.indexOf("کل"), 0]);
});

test("summary-level ROUGE-L sees their sentences, except in a run under rules 1", async () => {
  const record = { summary: URDU, reference: "کل دھوپ ہوگی۔ آج بارش ہوئی۔" };
  const flags = ["--profile", "unicode", "--sentences", "auto", "--metrics", "rougeLsum"];
  const { now, formerly } = await underBothRules(record, ["score", ...flags]);
  expect([now, formerly].map(({ scores }) => scores.rougeLsum.f1)).toEqual([1, 0.5]);
});

test("a traced phrase is a word with the word before it, though no space parts them", () => {
  const tally = new PhraseTally({ modes: ["PT"], context: 1, ignoreCase: false });
  const words = segmentWords(CHINESE.slice(0, -1)).map((span) => ({ ...span, pos: "X", mode: "PT", decision: 0 }));
  tally.add({ summary: CHINESE, words, decisions: [{ distance: { lm: 0, empty: 2 } }] });
  expect(tally.ranked()).toMatchObject([
    { phrase: "今天北京", context: "今天", count: 1 },
    { phrase: "北京下雨", context: "北京", count: 1 },
  ]);
});
