import { expect, test } from "vitest";
import { drafting } from "./drafting.ts";
import { search } from "./search.ts";

const END = 1;
const SOURCE = Array.from({ length: 60 }, (_, i) => 2 + i);
const SETTINGS = {
  maxLength: 50,
  minLength: 0,
  noRepeatNgramSize: 0,
  repetitionPenalty: 1.2,
  lengthPenalty: 1,
  earlyStopping: false,
  endTokens: [END],
};

/** A model whose state is its whole prefix. It copies from one of three places, and leaps after every ninth token. */
function copier() {
  const [fed, steps] = [[], []];
  return {
    steps,
    async advance(rows) {
      const alive = new Set(rows.flatMap(({ after }) => after));
      for (const row of fed.keys()) if (!alive.has(row)) fed[row] = Number.NaN;
      const states = rows.map(({ token, after }) => {
        fed.push(token);
        return Float32Array.from([...after.map((row) => fed[row]), token]);
      });
      steps.push(Math.max(...states.map(({ length }) => length)));
      return states;
    },
    scores: async (states) =>
      states.map((prefix) => {
        const scores = new Float32Array(64).fill(-30);
        if (prefix.length === 2) return Object.assign(scores, { 2: -1, 11: -1.1, 23: -1.2 });
        const leap = prefix.length % 9 === 0 ? prefix.reduce((sum, token) => sum + token) : 0;
        return Object.assign(scores, { [2 + ((prefix.at(-1) - 1 + leap) % 60)]: -0.01 });
      }),
  };
}

test.each([1, 3])("with %i beams, drafts from the source give the same tokens in fewer steps", async (numBeams) => {
  const [plain, ahead] = [copier(), copier()];
  const settings = { ...SETTINGS, numBeams };
  const expected = await search(plain, [0, 63], settings);
  expect(expected).toHaveLength(48);
  expect(await search(drafting(ahead, SOURCE, 50), [0, 63], settings)).toEqual(expected);
  expect(ahead.steps.length).toBeLessThan(plain.steps.length / 2);
  // A model may have no position beyond those that the search itself needs.
  expect(Math.max(...ahead.steps)).toBe(Math.max(...plain.steps));
});
