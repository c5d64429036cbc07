import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectedOfEncoder, openEncoder, tinyEncoder } from "../../test/support/encoders.ts";
import { openChecker } from "../../test/support/ground.ts";
import { readJson, scratchFolder } from "../../test/support/process.ts";
import { tidyLine } from "../text/tidy.ts";
import { checkerOf } from "./checker.ts";
import { sourceReader } from "./readings.ts";

function relabelled(labels) {
  const folder = scratchFolder();
  cpSync(tinyEncoder("deberta"), folder, { recursive: true });
  const path = join(folder, "config.json");
  writeFileSync(path, JSON.stringify({ ...readJson(path), id2label: { ...labels }, label2id: undefined }));
  return folder;
}

test.each([
  [["entailment", "neutral", "contradiction"], 0, 2],
  [["CONTRADICTION", "ENTAILMENT", "NEUTRAL"], 1, 0],
])("the labels %j say which of Transformers' logits is which", async (labels, entails, contradicts) => {
  // Transformers cut this pair to 128 tokens.
  const { texts, logits } = expectedOfEncoder("deberta").cases[1];
  const odds = logits.map(Math.exp);
  const rest = odds[0] + odds[1] + odds[2] - odds[entails];
  const [judgment] = await checkerOf(await openEncoder(relabelled(labels), { maxSourceTokens: 128 })).judge([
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
