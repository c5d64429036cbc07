// `fit` and `score` with the features that need the source.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createScorer, fit, fitWithSource, loadPredictor, scoreAll } from "../../src/index.ts";
import { Encoder } from "../../src/models/runtime/encoder.ts";
import { mean } from "../../src/stats/describe.ts";
import { inventLabelled, MODEL, riskOf } from "../support/ground.ts";
import { fixture, parseLines, readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { toLines } from "../support/quality.ts";
import { DOCUMENTS, loadTiny, tiny } from "../support/tiny.ts";

const VERSION_2 = fixture("ground", "predictor-v2.json");
const records = inventLabelled();
const input = toLines(records);
const QUIET = { repeats: 1, onWarning() {} };

test("a version 2 predictor is applied, with a warning about the model", async () => {
  const [{ decisions }] = readLines(tiny("t5-summarizer+t5-pretrained.jsonl"));
  const [predictors, warnings] = [{ old: await loadPredictor(VERSION_2) }, []];
  const options = {
    predictors,
    metrics: [],
    model: await loadTiny("t5-summarizer"),
    onWarning: (text) => warnings.push(text),
  };
  const { value } = await scoreAll([DOCUMENTS[0]], options).next();
  const likelihood = mean(decisions.map(({ p }) => Math.log(p.full)));
  // Of the summary's eight words, the source lacks "for".
  const risk = (riskOf(1, 1 / 8) + 7 * riskOf(0, 1 / 8)) / 8;
  expect(value.result.predictions.old).toBeCloseTo(1 + 2 * (7 / 8) + 0.5 * likelihood - risk, 3);
  expect(warnings).toEqual([expect.stringContaining("old was fitted for an/other-model")]);

  expect(() => createScorer({ predictors, metrics: [] }).score(DOCUMENTS[0])).toThrow("Use scoreAll");
});

test("a predictor without the model that its weights need is refused", async () => {
  const path = join(scratchFolder(), "changed.json");
  writeFileSync(path, JSON.stringify({ ...readJson(VERSION_2), model: undefined }));
  await expect(loadPredictor(path)).rejects.toThrow('damaged at "model"');
});

test("score finds the model that fit used, and works out the same features", async () => {
  const [save, out] = ["mine.json", "run"].map((name) => join(scratchFolder(), name));
  const fitted = await sumscope(["fit", "--features", "source,model", ...MODEL, "--repeats", "1", "--save", save], {
    input,
  });
  expect(fitted.status, fitted.stderr).toBe(0);
  const { model, weights, heldOut } = readJson(save);
  expect(heldOut.summary.predictor.value).toBeGreaterThan(0.8);

  const flags = ["--features", "--predictor", save, "--threads", "1", "--json", "--out", out];
  const scored = parseLines((await sumscope(["score", ...flags], { input })).stdout);
  // Least squares leaves no error on average.
  expect(mean(scored.map(({ predictions, human }) => predictions.mine - human.consistency))).toBeCloseTo(0, 4);
  expect(Object.keys(scored[0].features)).toEqual(expect.arrayContaining(["Lte", ...Object.keys(weights)]));
  expect(readJson(join(out, "manifest.json")).models.summarizer.revision).toBe(model.revision);
});

test("each source is encoded once: wherever its summaries stand in fit, and if they are together in score", async () => {
  const model = await loadTiny("bart-summarizer");
  const encode = vi.spyOn(Encoder.prototype, "encode");
  const { predictor } = await fitWithSource(records, { ...QUIET, model, features: ["likelihood"] });
  expect(encode).toHaveBeenCalledTimes(6);
  const byTopic = records.toSorted((a, b) => a.topic - b.topic);
  for await (const { error } of scoreAll(byTopic, { model, predictors: { predictor } })) expect(error).toBeUndefined();
  expect(encode).toHaveBeenCalledTimes(12);
  encode.mockRestore();
});

test("the source's features need no model, and a field of the user's keeps its name", async () => {
  const { predictor } = await fitWithSource(records, { ...QUIET, features: ["source.coverage"] });
  // Each invented word of the five costs a point, less the ridge's hundredth.
  expect(predictor).toMatchObject({ formatVersion: 2, weights: { "source.coverage": expect.closeTo(5 / 1.01, 6) } });
  expect(predictor.model).toBeUndefined();
  expect(() => fit(records, { features: ["source"] })).toThrow("Use fitWithSource");

  const own = records.map((record) => ({ ...record, likelihood: record.human.consistency }));
  expect(fit(own, { ...QUIET, features: ["likelihood"] }).predictor).toMatchObject({
    formatVersion: 1,
    weights: { likelihood: expect.any(Number) },
  });
});

test.each([
  ["fit --features model", 2, "Name one with --model"],
  ["fit --features source --model ./absent", 2, "None of these features uses a summarizer"],
  ["fit --features model --model ./absent --limit 12", 1, "at least 4 systems"],
  ["score --model ./absent", 2, "Nothing here uses a summarizer"],
  ["score --features --lm gpt2", 2, "Add --model"],
])("refuses %s before it loads a model", async (flags, status, message) => {
  expect(await sumscope(flags.split(" "), { input })).toMatchObject({
    status,
    stderr: expect.stringContaining(message),
  });
});
