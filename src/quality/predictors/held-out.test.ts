import { expect, test } from "vitest";
import { correlation, toGrid } from "../../stats/grid.ts";
import { seededRandom } from "../../stats/random.ts";
import { evaluateHeldOut, fitFolds, heldOutScores } from "./held-out.ts";
import { METHOD_NAMES, METHODS } from "./methods.ts";

function noise(systems, featureCount, seed = 0) {
  const random = seededRandom(seed);
  return Array.from({ length: systems * 8 }, (_, i) => ({
    system: `s${i % systems}`,
    topic: `t${Math.floor(i / systems)}`,
    features: Array.from({ length: featureCount }, random),
    targets: [random()],
  }));
}

function recipe(name, featureCount) {
  const indices = [...Array(featureCount).keys()];
  const switches = METHODS[name].published ? indices.map((i) => [i]) : undefined;
  return { method: METHODS[name], features: indices.map(String), switches };
}

test.each(METHOD_NAMES)("a prediction by %s owes nothing to human scores of its system or topic", (name) => {
  // The features carry some signal, so that no method settles for a constant.
  const summaries = noise(16, 3).map((each) => ({ ...each, targets: [each.targets[0] + 3 * each.features[0]] }));
  const firstPrediction = (isChanged, separately) => {
    const changed = summaries.map((each, i) => (isChanged(each) ? { ...each, targets: [Math.sin(i)] } : each));
    const data = { summaries: changed, fitting: separately ? changed : undefined };
    return heldOutScores(fitFolds(recipe(name, 3), data, seededRandom(0))).get(changed[0]);
  };
  const isRelated = ({ system, topic }) => system === "s0" || topic === "t0";
  for (const separately of [false, true]) {
    const untouched = firstPrediction(() => false, separately);
    expect(firstPrediction(isRelated, separately)).toBe(untouched);
    expect(firstPrediction((each) => !isRelated(each), separately)).not.toBe(untouched);
  }
});

test("on pure noise, the search's held-out interval includes 0", () => {
  const data = { summaries: noise(24, 8) };
  const { system, summary } = evaluateHeldOut(recipe("cca", 8), data, undefined, { repeats: 3, seed: 0 }).heldOut;
  for (const { low, high } of [system.predictor, summary.predictor]) expect(low * high).toBeLessThan(0);
});

test("summary ridge learns from differences within topics, not between them", () => {
  const summaries = [0, 1].flatMap((topic) =>
    [0, 1].map((step) => ({ topic, features: [10 * topic + step], targets: [step - 10 * topic] })),
  );
  const [worse, better] = [-0.5, 0.5].map((step) => ({ features: [5.5 + step], targets: [-4.5 + step] }));
  expect(METHODS["summary-ridge"].observe(summaries)).toEqual([worse, better, worse, better]);
});

test("the best single feature is chosen without the held-out scores, whatever its sign", () => {
  const evaluate = (summaries, count) =>
    evaluateHeldOut(recipe("summary-ridge", count), { summaries }, undefined, { repeats: 2, seed: 0 });
  const falling = noise(16, 6).map((each) => ({ ...each, targets: [each.targets[0] - 3 * each.features[4]] }));
  const [feature, human] = [({ features }) => -features[4], ({ targets }) => targets[0]].map((of) =>
    toGrid(falling, of),
  );
  const { summary } = evaluate(falling, 6).bestSingle;
  expect(summary.feature).toBe("4");
  expect(summary.correlation.value).toBeCloseTo(
    correlation(feature, human, { level: "summary", coefficient: "pearson" }),
    9,
  );

  // Chosen on all the data, the best of 60 features of noise would reach about 0.5 over these systems.
  expect(evaluate(noise(24, 60), 60).bestSingle.system.correlation.value).toBeLessThan(0.25);
});
