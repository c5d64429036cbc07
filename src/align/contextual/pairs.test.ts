import { expect, test } from "vitest";
import { openEncoder, tinyEncoder } from "../../../test/support/encoders.ts";
import { pairsOf, textOf } from "./pairs.ts";

async function pairsFor(name, source, summary) {
  const encoder = await openEncoder(tinyEncoder(name));
  const pairs = [];
  for await (const pair of pairsOf(encoder, source, summary)) {
    expect(encoder.tokenize(textOf(pair.source), textOf(pair.summary)).truncated).toEqual([false, false]);
    pairs.push(pair);
  }
  return pairs;
}

const FILLER = "The museum hired a caretaker. The market changed its hours. ".repeat(300);

test("short texts are one pair, without Markdown's marks", async () => {
  const [pair, ...others] = await pairsFor("deberta", "It rained. We left.", "## Plan\n- **We** left. Rain.");
  expect(others).toEqual([]);
  expect(pair.summary.map(({ index, text }) => `${index}:${text}`)).toEqual(["1:Plan", "3:We", "4:left.", "5:Rain."]);
});

test("each sentence of a summary meets its own passage, wherever that is", async () => {
  const source = `Divers found a wreck. ${FILLER}Zebras left the zoo.`;
  const pairs = await pairsFor("deberta", source, "- Zebras left.\n- Divers found a wreck.");
  expect(pairs.map((pair) => [pair.summary, pair.source].map(textOf))).toEqual([
    ["Zebras left.", "Zebras left the zoo."],
    ["Divers found a wreck.", "Divers found a wreck."],
  ]);
  expect(pairs[0].source[0].index).toBe(3004);
});

test.each(["deberta", "roberta", "bert"])("%s is never given more than it can read", async (name) => {
  const endless = Array.from({ length: 150 }, (_, i) => `word${i}`).join(" ");
  const summary = `${"x".repeat(5000)} ${"会议推迟了。".repeat(90)} ${endless}`;
  const pairs = await pairsFor(name, summary, summary);
  expect(new Set(pairs.flatMap((pair) => pair.summary.map(({ index }) => index))).size).toBe(152);
});
