import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { fixture, readJson, scratchFolder } from "../../test/support/process.ts";
import { expectScores, loadTiny, tiny } from "../../test/support/tiny.ts";
import { writeFloatFile } from "../checkpoint/safetensors.ts";
import { headSetup } from "../commands/align-train/setups.ts";
import { lstmSummarizer } from "../models/uam/summarizer.ts";
import { seededRandom } from "../stats/random.ts";
import { floats, stack } from "../tensor/array.ts";
import { Engine } from "../tensor/engine.ts";
import { constant } from "../tensor/ops.ts";
import { headLearner } from "./head-learner.ts";
import { lstmLearner } from "./lstm-learner.ts";
import { Optimizer } from "./optimizer.ts";
import { scheduledRate } from "./training.ts";

// Made by bench/fixtures/uam.py.
const { batch, updates, cases, head } = readJson(fixture("align", "pytorch.json"));

// Made by bench/fixtures/uam_joint.py.
const joint = readJson(fixture("align", "joint.json"));

function newEngine() {
  const engine = new Engine({ threads: 1 });
  onTestFinished(() => engine.dispose());
  return engine;
}

async function prepare(learner, weights, pairs = batch) {
  const optimizer = new Optimizer(newEngine(), learner);
  const state = optimizer.start(seededRandom(0));
  expect(Object.keys(state.weights).sort()).toEqual(Object.keys(weights).sort());
  for (const [name, { data }] of Object.entries(state.weights)) data.set(weights[name]);
  return { optimizer, state, feeds: await learner.feeds(pairs) };
}

async function expectLossesAndGradients(learner, expected) {
  const { optimizer, state, feeds } = await prepare(learner, expected.weights, expected.batch);
  // So large a divisor leaves the gradient unclipped, and Adam's first mean is a tenth of it.
  const { losses, state: next } = await optimizer.update(state, feeds, { step: 1, learningRate: 0, batchSize: 1000 });
  expect(Object.keys(losses)).toEqual(Object.keys(expected.losses));
  for (const [name, loss] of Object.entries(expected.losses)) expect(losses[name] / loss).toBeCloseTo(1, 5);
  for (const [name, gradient] of Object.entries(expected.gradients)) {
    expectScores(
      next.mean[name].data.map((mean) => mean * 1e4),
      gradient,
      1e-4,
    );
  }
}

describe.each(Object.entries(cases))("the %s LSTM agrees with PyTorch", (_, expected) => {
  const learner = () => lstmLearner(expected, { batchSize: 3, dropout: 0.5 });

  test("on the losses and every gradient", () => expectLossesAndGradients(learner(), expected));

  test("on the weights after clipped Adam updates", async () => {
    let { optimizer, state, feeds } = await prepare(learner(), expected.weights);
    for (let step = 1; step <= updates.count; step++) {
      const update = await optimizer.update(state, feeds, { ...updates, step });
      expect(update.norm).toBeGreaterThan(5);
      state = update.state;
    }
    for (const [name, weights] of Object.entries(expected.updated))
      expectScores(state.weights[name].data, weights, 1e-4);
  });

  test("on attention and UAM's predictions, once loaded as a summarizer", async () => {
    const { sizes, uam } = expected;
    const checkpoint = {
      config: { model_type: "sumscope-lstm", formatVersion: 1, sizes, uam, maxSourceTokens: 10 },
      tokenizer: { pieces: Array(sizes.vocabulary) },
      weights: { get: (name, shape) => constant(floats(expected.weights[name], shape)) },
    };
    const model = lstmSummarizer(checkpoint, { engine: newEngine() }, undefined, {});
    const [{ source: ids, target: summary }] = batch;
    const attention = await model.attention({ input: { ids }, summary, steps: [0, 1, 2] });
    expectScores(stack(attention).data, expected.attention.slice(0, 3).flat(), 1e-4);
    const predicted = await model.uam?.predict({ ids, content: { start: 0, end: ids.length } }, summary);
    if (uam) expectScores(stack(predicted).data, expected.predicted.flat(), 1e-4);
    else expect(predicted).toBeUndefined();
  });
});

test("the head on a frozen model agrees with PyTorch", () => {
  const base = {
    width: head.embeddings[0].length,
    states: async (queries) => queries.map((_, i) => head.states[i].map((row) => Float32Array.from(row))),
    embeddings: async (ids) => stack(ids.map((id) => Float32Array.from(head.embeddings[id]))),
  };
  return expectLossesAndGradients(headLearner(base, 3), head);
});

describe.each(Object.entries(joint.cases))("joint training of %s agrees with Transformers", (name, expected) => {
  async function setUp(out = scratchFolder()) {
    const options = { out, base: tiny(name), joint: true, ...expected.joint };
    return headSetup(await loadTiny(name, { onWarning() {} }), tiny(name), options);
  }

  test("on the losses and every gradient", async () => expectLossesAndGradients((await setUp()).learner, expected));

  test("on log-probabilities and UAM's predictions, once loaded from a folder", async () => {
    const out = scratchFolder();
    const { learner, files } = await setUp(out);
    const { state } = await prepare(learner, expected.weights, expected.batch);
    writeFloatFile(join(out, "model.safetensors"), { arrays: state.weights, metadata: {} });
    writeFileSync(join(out, "config.json"), JSON.stringify(files["config.json"]));
    const model = await loadTiny(out, { onWarning() {} });
    for (const { input, target: summary, logProbs, predicted } of expected.batch) {
      expectScores((await model.logProbs([{ input, summary, steps: [...summary.keys()] }]))[0], logProbs, 1e-4);
      expectScores(stack(await model.uam.predict(input, summary)).data, predicted, 1e-4);
    }
  });
});

test("dropout drops its share of units, and keeps their mean", async () => {
  const learner = lstmLearner(
    { uam: true, sizes: { ...cases.tied.sizes, layers: 2, width: 64, embeddingWidth: 64 } },
    { batchSize: 3, dropout: 0.25 },
  );
  new Optimizer(newEngine(), learner);
  const masks = Object.entries(await learner.feeds(batch, seededRandom(0))).filter(([name]) =>
    name.startsWith("keep."),
  );
  expect(masks).toHaveLength(4);
  const units = masks.flatMap(([, { data }]) => [...data]);
  expect(units.filter((unit) => unit === 0).length / units.length).toBeCloseTo(0.25, 1);
  expect(units.reduce((a, b) => a + b) / units.length).toBeCloseTo(1, 1);
});

test("over 15 epochs, the rate is halved in each one after the ninth", () => {
  const rates = Array.from({ length: 15 }, (_, epoch) => scheduledRate(64, (epoch + 0.5) / 15));
  expect(rates).toEqual([...Array(9).fill(64), 32, 16, 8, 4, 2, 1]);
});
