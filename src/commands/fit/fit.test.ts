import { describe, expect, test } from "vitest";
import { inventTask } from "../../../test/support/quality.ts";
import { METHOD_NAMES } from "../../quality/predictors/methods.ts";
import { createScorer } from "../score/score.ts";
import { fit } from "./fit.ts";

const initial = inventTask();
const updates = inventTask({ systems: 32, update: true });

function fitting(records, options) {
  const warnings = [];
  const defaults = { targets: ["responsiveness"], features: ["R2", "Lsl"], repeats: 1 };
  const result = fit(records, { ...defaults, ...options, onWarning: (message) => warnings.push(message) });
  return { ...result, ...result.predictor, warnings: warnings.join("\n") };
}

test.each(METHOD_NAMES)("on constructed updates, %s penalises repeating old news", (method) => {
  const { predictor, weights, heldOut, warnings } = fitting(updates, { method, features: ["R2"] });
  expect(weights.R2).toBeGreaterThan(0);
  expect(weights.R2AB).toBeLessThan(0);
  expect(heldOut.summary.gain.low).toBeGreaterThan(0);
  expect(warnings).toBe("");

  const [record] = inventTask({ update: true, seed: 1 });
  const { score } = createScorer({ predictors: { fitted: predictor } });
  const ending = (text) => score({ ...record, summary: `${record.references[0]}\n${text}` }).predictions.fitted;
  const oldNews = record.priorReferences[0];
  expect(ending(oldNews)).toBeLessThan(ending(oldNews.replaceAll("old", "pad")) - 0.3);
});

test("the search tries all 16,383 subsets of the default features", () => {
  const records = inventTask({ systems: 16, topics: 4 });
  expect(fitting(records, { method: "nnls", features: undefined }).subsetsTried).toBe(2 ** 14 - 1);
});

test("with selection data, the final weights are fitted to them alone", () => {
  const selection = inventTask({ seed: 1 });
  const searched = fitting(initial, { method: "cca", selection });
  const refitted = fitting(selection, { method: "cca", search: false, features: Object.keys(searched.weights) });
  expect(searched.weights).toEqual(refitted.weights);
});

test.each([
  ["14", "nnls", ["responsiveness"], "R2 Lo1 Lsl"],
  ["19", "robust", ["responsiveness"], "R1 R2 RSU4 Lr2 Lsl Lse"],
  ["23", "cca", ["responsiveness", "pyramid", "linguisticQuality"], "R2 RL Lo1 Lo2 Lr1 Lsl Lse"],
  ["26", "robust", ["pyramid"], "R1 R2 RSU4 Lo1"],
])("run %s has its published method and features", (run, method, targets, features) => {
  const { predictor } = fit(inventTask({ systems: 16, topics: 4 }), { run, repeats: 1 });
  expect(predictor).toMatchObject({ method, targets });
  expect(Object.keys(predictor.weights).join(" ")).toBe(features);
});

test("a run has other features for updates", () => {
  const { predictor } = fit(updates, { run: "14", repeats: 1 });
  expect(Object.keys(predictor.weights).join(" ")).toBe("R2 R2AB R5 R5AB RL RLAB Lo1");
});

test("human summarizers are left out, unless all peers are asked for", () => {
  const people = initial
    .filter(({ system }) => system === "s0")
    .map((record) => ({ ...record, system: "A", summary: record.references[0] }));
  const noModels = fitting([...initial, ...people]);
  expect(noModels.weights).toEqual(fitting(initial).weights);
  expect(noModels.warnings).toContain("The human summarizers A are left out");
  expect(fitting([...initial, ...people], { allPeers: true })).toMatchObject({
    trainedOn: { systems: 13 },
    settings: { jackknife: true },
  });
});

test("any numeric field is a feature, and no text is needed for it", () => {
  const records = initial.map(({ system, topic, human }) => ({
    system,
    topic,
    human,
    a: { b: 2 * human.pyramid + 1 },
  }));
  const { weights, intercept, heldOut, warnings } = fitting(records, {
    method: "cca",
    targets: ["pyramid"],
    features: ["a.b"],
  });
  expect([weights["a.b"], intercept, heldOut.system.predictor.value]).toEqual(
    [0.5, -0.5, 1].map((x) => expect.closeTo(x, 9)),
  );
  expect(warnings).toContain("ROUGE-2 cannot be shown");
});

describe("awkward data", () => {
  test.each(METHOD_NAMES)("%s survives constant and collinear features and missing scores", (method) => {
    const records = initial.map((record, i) => ({
      ...record,
      same: 0.1,
      size: record.summary.length,
      twice: 2 * record.summary.length,
      human: { responsiveness: i % 10 === 0 ? null : record.human.responsiveness },
    }));
    const { predictor, warnings } = fitting(records, {
      method,
      features: ["same", "size", "twice", "R2"],
      search: false,
    });
    expect(JSON.stringify(predictor)).not.toContain("null");
    expect(predictor.weights.same).toBe(0);
    expect(predictor.heldOut.system.predictor.value).toBeGreaterThan(0.9);
    expect(warnings).toMatch(/10 record\(s\) have no "human.responsiveness".*get no weight: same.*only 12 systems/s);
  });

  const each = (change) => initial.map((record) => ({ ...record, ...change }));
  test.each([
    [inventTask({ systems: 3 }), {}, "cover 3 system(s) and 8 topic(s)"],
    [inventTask({ topics: 2 }), {}, "cover 12 system(s) and 2 topic(s)"],
    [initial, { method: "cca", features: ["all"], search: false }, "Too few systems: fitting 14 feature(s)"],
    [each({ human: { responsiveness: 3 } }), {}, "does not vary"],
    [each({ summary: "" }), {}, "No feature varies"],
    [each({ human: undefined }), {}, "No record has a human score"],
    [each({ topic: undefined }), {}, 'Record 1: The record has no "topic"'],
    [[...initial, initial[2]], {}, 'The system "s2" already has a summary of this topic'],
    [[...initial, ...updates], {}, 'Add `summaries: "initial"` or `summaries: "update"`'],
    [initial, { summaries: "update" }, "There are no update summaries"],
    [initial, { targets: undefined }, "Say which human score"],
    [initial, { targets: ["pyramid", "responsiveness"] }, "predicts one human score"],
    [initial, { features: ["R7"] }, 'no feature or numeric field named "R7"'],
    [initial, { features: ["human.responsiveness"] }, "cannot be a feature too"],
    [initial, { run: "14" }, "has its own method and features"],
    [initial, { selection: initial }, "serve only the subset search"],
  ])("is refused with a reason (%#)", (records, options, message) => {
    expect(() => fitting(records, options)).toThrow(message);
  });
});
