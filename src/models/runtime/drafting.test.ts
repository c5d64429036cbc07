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

/** A model that copies from one of three places, and leaps after every ninth token. `steps` holds each call's length. */
function copier() {
  const steps = [];
  function scoresAfter(prefix) {
    const scores = new Float32Array(64).fill(-30);
    if (prefix.length === 2) return Object.assign(scores, { 2: -1, 11: -1.1, 23: -1.2 });
    const leap = prefix.length % 9 === 0 ? prefix.reduce((sum, token) => sum + token) : 0;
    return Object.assign(scores, { [2 + ((prefix.at(-1) - 1 + leap) % 60)]: -0.01 });
  }
  async function next(sequences) {
    steps.push(Math.max(...sequences.map(({ length }) => length)));
    return sequences.map(scoresAfter);
  }
  return Object.assign(next, { steps });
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
