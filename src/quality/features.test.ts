import { describe, expect, test } from "vitest";
import { expectClose, expected } from "../../test/support/quality.ts";
import { createFeaturizer, nouveauRouge } from "./features.ts";
import { rougeSettings } from "./rouge/settings.ts";

const featurize = ({ summary, references, priorReferences }, options) =>
  createFeaturizer(rougeSettings({ stem: false, ...options }))(summary, references, priorReferences);

describe.each(expected("features"))("invented summary %#, against an independent script", (wanted) => {
  test("features and Nouveau-ROUGE", () => {
    const features = featurize(wanted.record);
    expectClose(features, wanted.features);
    expectClose(nouveauRouge(features), wanted.nouveau);
  });

  test("jackknifing", () => expectClose(featurize(wanted.record, { jackknife: true }), wanted.jackknifed));
});

test("the linguistic features split lines, keep stop words, and need no reference", () => {
  const features = featurize(
    { summary: "The cat sat on the mat. The cat ran.\nA dog ran home." },
    { removeStopwords: true },
  );
  const wanted = { Lo1: 2, Lo2: 0.805073, Lr1: 1.166784, Lr2: 0.166784, Lsl: -1.584963, Lte: 3.026987, Lse: 1.526235 };
  expect(Object.keys(features)).toEqual(Object.keys(wanted));
  for (const [name, value] of Object.entries(wanted)) expect(features[name]).toBeCloseTo(value, 5);
});
