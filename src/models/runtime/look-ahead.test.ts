import { expect, test } from "vitest";
import { seededRandom } from "../../stats/random.ts";
import { lookingAhead } from "./look-ahead.ts";
import { search } from "./search.ts";

const [VOCABULARY, END] = [40, 39];
const SOURCE = Array.from({ length: 30 }, (_, i) => (7 * i) % 30);

/** Mostly goes on copying the source. Its scores depend on the whole prefix, as read through the rows. */
function copier(eagerness) {
  const [fed, calls] = [[], []];
  const model = {
    async advance(rows) {
      calls.push(rows.length);
      return rows.map(({ token, after }) => {
        fed.push({ token, position: after.length });
        return Float32Array.from([...after.map((row) => fed[row].token), token]);
      });
    },
    scores: async (states) =>
      states.map((tokens) => {
        const random = seededRandom(tokens.reduce((hash, token) => (31 * hash + token) % 65_521, 1));
        const next = SOURCE[SOURCE.indexOf(tokens.at(-1)) + 1];
        return Float32Array.from(
          { length: VOCABULARY },
          (_, token) => -5 * random() - (token === next ? 0 : eagerness),
        );
      }),
  };
  return { model, fed, calls };
}

const SETTINGS = { minLength: 24, maxLength: 24, lengthPenalty: 1, repetitionPenalty: 1.2, noRepeatNgramSize: 3 };

async function compare(numBeams, eagerness) {
  const settings = { ...SETTINGS, numBeams, endTokens: [END], earlyStopping: true };
  const [plain, ahead] = [copier(eagerness), copier(eagerness)];
  const expected = await search(plain.model, [31, 32], settings);
  expect(await search(lookingAhead(ahead.model, SOURCE, settings.maxLength), [31, 32], settings)).toEqual(expected);
  expect(Math.max(...ahead.fed.map(({ position }) => position))).toBeLessThan(settings.maxLength - 1);
  return ahead.calls.length / plain.calls.length;
}

test.each([1, 4, 20])(
  "a search with %i beams finds the same, whether the guesses are right or wrong",
  async (beams) => {
    for (const eagerness of [0, 2, 50]) expect(await compare(beams, eagerness)).toBeLessThanOrEqual(1);
  },
);

test("a model that copies is called far less often", async () => {
  expect(await compare(1, 50)).toBeLessThan(0.4);
});
