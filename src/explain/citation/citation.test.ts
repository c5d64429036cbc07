import { expect, test } from "vitest";
import { readJson } from "../../../test/support/process.ts";
import { expectScores, tiny } from "../../../test/support/tiny.ts";
import { sum } from "../../stats/describe.ts";
import { lasso } from "../../stats/regression/lasso.ts";
import { plainPreset } from "../preset.ts";
import { numpyRandom, shapley, surrogate } from "./design.ts";

const EXPECTED = readJson(tiny("sentences.json"));

function scoresOf(method, count, logProbOf, sampling = {}) {
  const design = method([...Array(count).keys()], { ablations: 64, seed: 0, ...sampling });
  return design.scores(design.subsets.map(logProbOf), 1);
}

test("masks are drawn as NumPy draws them", () => {
  for (const [seed, expected] of Object.entries(EXPECTED.random)) {
    const numbers = Array.from({ length: 1000 }, numpyRandom(Number(seed)));
    expect([numbers[0], numbers[1], numbers[999]]).toEqual(expected.map((each) => expect.closeTo(each, 6)));
  }
});

test("the lasso agrees with scikit-learn's, with more columns than rows and one that is constant", () => {
  const { columns, target, weights } = EXPECTED.lasso;
  const fitted = lasso(columns, target, 0.01);
  expectScores(fitted, weights, 1e-4);
  expect(fitted.map(Boolean)).toEqual(weights.map(Boolean));
});

test("the surrogate stays finite where the model is certain", () => {
  const [needed, ...rest] = scoresOf(surrogate, 3, (kept) => (kept.includes(0) ? 0 : -5));
  expect([needed > 5 && needed < 25, rest]).toEqual([true, [0, 0]]);
});

test("sampled Shapley values share out what two sentences give together, or what either gives", () => {
  const logProbOf = (kept) => {
    const has = (i) => kept.includes(i);
    return -20 + 3 * has(0) + 8 * (has(4) && has(9)) + 2 * (has(11) || has(12));
  };
  expect(scoresOf(shapley, 13, logProbOf)).toEqual(
    [3, 0, 0, 0, 4, 0, 0, 0, 0, 4, 0, 1, 1].map((x) => expect.closeTo(x, 9)),
  );
});

test("sampled Shapley values add up, follow their seed, and near the exact ones", () => {
  const logProbOf = (kept) => -9 + 9 * [1, 2, 3].every((i) => kept.includes(i));
  const bySeed = [0, 1, 2, 3].map((seed) => scoresOf(shapley, 14, logProbOf, { seed }));
  expect(bySeed.map(sum)).toEqual(Array(4).fill(expect.closeTo(9, 9)));
  expect(new Set(bySeed.map(String)).size).toBeGreaterThan(1);
  expectScores(scoresOf(shapley, 14, logProbOf, { ablations: 4096 }), [0, 3, 3, 3, ...Array(10).fill(0)], 0.15);
});

test.each([
  [[0, 1, 2, 3, 4], " One. Two.\n\nThree. Four.\nFive.\n"],
  [[1, 3], " Two.\n\nFour.\n"],
  [[2, 3], " Three. Four.\n"],
  [[], ""],
])("keeping the sentences %j leaves paragraphs apart", (kept, expected) => {
  const model = { frame: (text) => ({ text }) };
  expect(plainPreset(model).document(" One. Two.\n\nThree. Four.\nFive.\n").abridged(kept).text).toBe(expected);
});
