import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectedOfEncoder, tinyEncoder } from "../../test/support/encoders.ts";
import { EXACT, openChecker } from "../../test/support/ground.ts";
import { readJson, scratchFolder } from "../../test/support/process.ts";
import { tidyLine } from "../text/tidy.ts";
import { sourceReader } from "./readings.ts";

function relabelled(labels) {
  const folder = scratchFolder();
  cpSync(tinyEncoder("deberta"), folder, { recursive: true });
  const path = join(folder, "config.json");
  writeFileSync(path, JSON.stringify({ ...readJson(path), id2label: { ...labels }, label2id: undefined }));
  // Transformers cut its pairs to this length.
  writeFileSync(join(folder, "tokenizer_config.json"), JSON.stringify({ model_max_length: 128 }));
  return folder;
}

test.each([
  [["entailment", "neutral", "contradiction"], 0, 2],
  [["CONTRADICTION", "ENTAILMENT", "NEUTRAL"], 1, 0],
])("the labels %j say which of Transformers' logits is which", async (labels, entails, contradicts) => {
  const { texts, logits } = expectedOfEncoder("deberta").cases[1];
  const odds = logits.map(Math.exp);
  const rest = odds[0] + odds[1] + odds[2] - odds[entails];
  const [judgment] = await (await openChecker(relabelled(labels), EXACT)).judge([
    { premise: texts[0], hypothesis: texts[1] },
  ]);
  expect(judgment.doubt).toBeCloseTo(Math.log(rest / odds[entails]), 4);
  expect(judgment.contradiction).toBeCloseTo(odds[contradicts] / rest, 4);
});

test("a model with other labels, or with none, is refused", async () => {
  await expect(openChecker(tinyEncoder("bert"))).rejects.toThrow(
    /no entailment model: its labels are LABEL_0, LABEL_1/,
  );
  await expect(openChecker(relabelled(["entailment", "neutral", "spam"]))).rejects.toThrow(/its labels are .*spam/);
  await expect(openChecker(tinyEncoder("xlm-roberta"))).rejects.toThrow(/no classification head/);
});

test("the model reads no more of a long source than of a short one, and all of a long claim", async () => {
  const checker = await openChecker(tinyEncoder("roberta"));
  const claim = `The ferry stops ${"and the boat runs ".repeat(40)}on Sunday.`;
  async function pairsFor(sentences) {
    const pairs = [];
    const counting = { ...checker, judge: (own) => pairs.push(...own) && checker.judge(own) };
    const reader = sourceReader(counting, `${"The boat runs. ".repeat(sentences)}The ferry stops on Sunday.`);
    const parts = reader.partsOf(tidyLine(claim, { start: 0, end: claim.length }));
    expect(parts.map(({ text }) => text).join("")).toBe(claim);
    for (const part of parts) await reader.read(part);
    return pairs;
  }
  const [short, long] = [await pairsFor(100), await pairsFor(5000)];
  expect(long).toEqual(short);
  expect(long[0].premise).toContain("The ferry stops on Sunday.");
  const cut = long.filter(({ premise, hypothesis }) =>
    checker.encoder.tokenize(premise, hypothesis).truncated.includes(true),
  );
  expect(cut).toEqual([]);
});

test("on the CPU, a checker runs in 8 bits unless it is told otherwise", async () => {
  const checkers = [await openChecker(), await openChecker(undefined, EXACT)];
  expect(checkers.map(({ precision }) => precision)).toEqual(["int8", "float32"]);
});

const PROSE = `${"The boat runs. ".repeat(200)}The ferry stops on Sunday.`;

/** What a checker is shown, if its doubts are these in turn. */
async function premisesFor(source, claim, doubts = [-3]) {
  const premises = [];
  const judge = async ([{ premise }]) => [{ doubt: doubts[premises.push(premise) - 1], tokens: [] }];
  const reader = sourceReader({ ...(await openChecker()), judge }, source);
  const { last } = await reader.read(tidyLine(claim, { start: 0, end: claim.length }));
  expect(last.doubt).toBe(doubts[premises.length - 1]);
  return premises;
}

test("a claim that the checker accepts is read once, beside more of a long text the less of it was copied", async () => {
  const talk = `${"Ilse: The boat runs.\nTom: Good.\n".repeat(100)}Ilse: The ferry stops on Sunday.`;
  const [[copied, ...more], [free], [spoken]] = [
    await premisesFor(PROSE, "The ferry stops on Sunday."),
    await premisesFor(PROSE, "The ferry halts every weekend."),
    await premisesFor(talk, "The ferry stops on Sunday."),
  ];
  expect(more).toEqual([]);
  expect(Math.min(free.length, spoken.length)).toBeGreaterThan(2 * copied.length);
});

test("a doubted claim is read again beside more, if the source has more, and that reading decides", async () => {
  const [first, second, ...more] = await premisesFor(PROSE, "The ferry stops on Sunday.", [2, 3]);
  expect(more).toEqual([]);
  expect(second).toContain("The ferry stops on Sunday.");
  expect(second.length).toBeGreaterThan(2 * first.length);
  expect(await premisesFor("The ferry stops.", "The ferry runs.", [2])).toEqual(["The ferry stops."]);
});
