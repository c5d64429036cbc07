import { describe, expect, test } from "vitest";
import { expectClose, expected } from "../../../test/support/quality.ts";
import { BLEU } from "./bleu.ts";
import { CHRF } from "./chrf.ts";

const { cases, pooled } = expected("sacrebleu");

describe.each(Object.entries({ bleu: BLEU, chrf: CHRF }))("%s", (name, { count, ofSummary, ofSystem }) => {
  const counts = cases.map(({ summary, references }) => count(summary, references));
  const sums = (rows) => rows.reduce((total, row) => total.map((value, i) => value + row[i]));

  test("of each summary is sacreBLEU's", () => {
    for (const [i, each] of cases.entries()) {
      expect(ofSummary(counts[i]), JSON.stringify(each)).toBeCloseTo(each.expected[name], 9);
    }
  });

  test("of a system is sacreBLEU's, even if its summaries are all shorter than the highest order", () => {
    expectClose([counts, counts.slice(4, 7)].map(sums).map(ofSystem), [pooled[name].cases, pooled[name].short]);
  });
});
