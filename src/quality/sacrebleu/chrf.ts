// chrF (Popović 2015) with sacreBLEU's defaults: an F-score of character n-grams, without the white space.
import { type CountedMetric, ngramCount, PYTHON_SPACE, sharedNgrams } from "./counts.ts";

const HIGHEST_ORDER = 6;
/** Recall weighs this many times as much as precision. */
const BETA = 2;
const SPACES = new RegExp(`[${PYTHON_SPACE}]+`, "gu");

function codePoints(text: string): number[] {
  const points: number[] = [];
  for (const character of text.replace(SPACES, "")) points.push(character.codePointAt(0) as number);
  return points;
}

/** For each order: the summary's n-grams, the reference's, and the matches. The reference is the first of the best. */
function count(summary: string, references: readonly string[]): number[] {
  const characters = codePoints(summary);
  const others = references.map(codePoints);
  const shared = sharedNgrams(
    characters,
    others.map((reference) => [reference]),
    HIGHEST_ORDER,
  );
  const candidates = others.map((reference, r) => {
    const counts: number[] = [];
    for (const [i, matches] of shared[r].entries()) {
      const inReference = ngramCount(reference.length, i + 1);
      counts.push(inReference > 0 ? ngramCount(characters.length, i + 1) : 0, inReference, matches);
    }
    return counts;
  });
  const scores = candidates.map(chrf);
  return candidates[scores.indexOf(Math.max(...scores))];
}

/** Precision and recall are averaged over the orders that both sides have, and then combined. */
function chrf(counts: readonly number[]): number {
  let [precision, recall, orders] = [0, 0, 0];
  for (let i = 0; i < counts.length; i += 3) {
    if (counts[i] === 0 || counts[i + 1] === 0) continue;
    precision += counts[i + 2] / counts[i];
    recall += counts[i + 2] / counts[i + 1];
    orders++;
  }
  if (precision === 0) return 0;
  [precision, recall] = [precision / orders, recall / orders];
  return 100 * (((1 + BETA ** 2) * precision * recall) / (BETA ** 2 * precision + recall));
}

export const CHRF: CountedMetric = {
  count,
  ofSummary: chrf,
  ofSystem: chrf,
  settings: `case:mixed|eff:yes|nc:${HIGHEST_ORDER}|nw:0|space:no`,
};
