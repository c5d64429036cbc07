// Text in other scripts, through the commands.
import { join } from "node:path";
import { expect, test } from "vitest";
import { PhraseTally } from "../../src/explain/tracing/phrases.ts";
import { segmentWords } from "../../src/text/scripts.ts";
import { readLines, scratchFolder, sumscope } from "../support/process.ts";
import { tiny } from "../support/tiny.ts";

const MODEL = ["--model", tiny("bart-summarizer"), "--threads", "1"];
const URDU = "آج بارش ہوئی۔ کل دھوپ ہوگی۔";
const CHINESE = "今天北京下雨。";

async function resultOf(record, args) {
  const out = join(scratchFolder(), "run");
  const { status, stdout, stderr } = await sumscope([...args, "--out", out], { input: JSON.stringify(record) });
  expect(status, stderr).toBe(0);
  return { result: readLines(join(out, "results.jsonl"))[0], stdout };
}

test("explain finds their sentences and words and gives no tags", async () => {
  const flags = [...MODEL, "--lm", tiny("bart-pretrained"), "--no-probe", "--method", "none"];
  const { result, stdout } = await resultOf({ source: URDU, summary: CHINESE }, ["explain", ...flags]);
  expect(result.sentences).toHaveLength(2);
  expect(result.words.map(({ text, pos }) => `${text} ${pos}`)).toEqual(["今天 X", "北京 X", "下雨 X", "。 PUNCT"]);
  expect(new Set(result.decisions.map(({ pos }) => pos))).toEqual(new Set(["X", "PUNCT"]));
  expect(stdout).toMatch(/^北京 +\S/m);
  expect(stdout).toMatch(/^All +3 .*\n\n/m);
});

test("ground's words stay runs between white space, and its evidence is one sentence", async () => {
  const record = { source: URDU, summary: `کل دھوپ ہوگی۔ ${CHINESE}` };
  const { result } = await resultOf(record, ["ground", "--method", "likelihood", ...MODEL]);
  expect(result.words.map(({ text }) => text)).toEqual(record.summary.split(" "));
  expect(result.words[0].evidence.sentence.start).toBe(URDU.indexOf("کل"));
});

test("summary-level ROUGE-L sees their sentences", async () => {
  const record = { summary: URDU, reference: "کل دھوپ ہوگی۔ آج بارش ہوئی۔" };
  const flags = ["--profile", "unicode", "--sentences", "auto", "--metrics", "rougeLsum"];
  const { result } = await resultOf(record, ["score", ...flags]);
  expect(result.scores.rougeLsum.f1).toBe(1);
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
