import { expect, test } from "vitest";
import { bestSentences } from "./attribute.ts";
import { probe, promisingPairs } from "./probing.ts";

/** A model whose probability of each token is looked up by the sentences that it is shown. */
function scripted(table, modes, preset = {}) {
  const shown = [];
  const model = {
    logProbs: async (queries) =>
      queries.map(({ input, summary, steps }) => {
        shown.push(input.ids.join("+") + (summary[0] === 0 ? "" : ` from ${summary[0]}`));
        return steps.map((step) => Math.log(table[summary[step]][input.ids.join("+")] ?? 0.01));
      }),
  };
  const document = { sentences: [{}, {}, {}], excerpt: (ids) => ({ ids }) };
  return {
    shown,
    ablated: { model, preset, document, summary: [...modes.keys()], ablations: modes.map((mode) => ({ mode })) },
  };
}

const TABLE = [{ 0: 0.9 }, { 1: 0.2, 2: 0.1, "1+2": 0.4, "0+1": 0.8 }, { "0+2": 0.7 }];
const upTo = (count, mostPairs = Infinity, restarted = []) => ({
  steps: [...Array(count).keys()],
  mostPairs,
  restarted,
});
const bestPairs = (probes) => [...probes.values()].map(({ bestPair }) => bestPair?.sentences.join("+"));

test("pairs are tried only for hard decisions, and the best is kept", async () => {
  const probes = await probe(scripted(TABLE, ["CT", "CT", "LM"]).ablated, upTo(3), {});
  expect(bestPairs(probes)).toEqual([undefined, "0+1", undefined]);
  expect(probes.get(1)).toMatchObject({
    sentenceP: [0.01, 0.2, 0.1].map((p) => expect.closeTo(p, 9)),
    bestPair: { p: expect.closeTo(0.8, 9) },
  });
});

test("the released preset tries pairs in any mode", async () => {
  const { ablated } = scripted(TABLE, ["CT", "CT", "LM"], { fusesAnyMode: true });
  expect(bestPairs(await probe(ablated, upTo(3), {}))).toEqual([undefined, "0+1", "0+2"]);
});

test.each([
  [0, []],
  [1, ["1+2"]],
  [2, ["1+2", "0+1"]],
])("a bound of %i tries the most promising pairs", async (most, pairs) => {
  const { ablated, shown } = scripted(TABLE, ["CT", "CT"]);
  await probe(ablated, upTo(2, most), {});
  expect(shown).toEqual(["0", "1", "2", ...pairs]);
});

test("a restarted decision is judged by its own prefix, and gets only the pairs that its sentence chose", async () => {
  // Steps 1 and 2 each begin a sentence. With the whole prefix both look fused; as tokens 3 and 4, only the last is.
  const table = [{ 0: 0.3, 1: 0.2 }, { "0+1": 0.9 }, { "0+1": 0.9 }, { 1: 0.9 }, { 1: 0.1, 2: 0.2, "1+2": 0.8 }];
  const { ablated, shown } = scripted(table, ["CT", "CT", "CT"]);
  const restarted = [1, 2].map((step) => ({ step, summary: [step + 2], at: 0 }));
  const probes = await probe(ablated, upTo(3, 2, restarted), {});
  const near = (values) => values.map((p) => expect.closeTo(p, 9));
  expect(probes.get(0).sentenceP).toEqual(near([0.3, 0.2, 0.01]));
  expect(probes.get(1)).toEqual({ sentenceP: near([0.01, 0.9, 0.01]) });
  expect(probes.get(2).bestPair).toEqual({ sentences: [1, 2], p: expect.closeTo(0.8, 9) });
  expect(shown.filter((each) => each.includes("+"))).toEqual(["0+1", "1+2 from 4"]);
});

test("every decision's first choice of pair comes before any second choice", () => {
  const probes = [
    [0.4, 0.3, 0.2, 0],
    [0, 0, 0.01, 0.02],
  ];
  const pairs = [...promisingPairs(probes, Infinity).keys()].map((pair) => pair.join("+"));
  expect([pairs.slice(0, 3), pairs.length]).toEqual([["0+1", "2+3", "0+2"], 6]);
});

test("two-stage attribution takes the two best sentences, or a pair that wins by the preset's rule", () => {
  const withPair = (p) => ({ sentenceP: [0, 0.1, 0.2], bestPair: { sentences: [0, 1], p } });
  const chosen = (ranksSentences) =>
    [0.1, 0.3, 0.6].map((p) => bestSentences(withPair(p), { ranksSentences }).join("+"));
  expect(chosen(false)).toEqual(["1+2", "1+2", "0+1"]);
  expect(chosen(true)).toEqual(["2+1", "0+1", "0+1"]);
});
