import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { attend } from "../models/families/layers.ts";
import { seededRandom } from "../stats/random.ts";
import { sizeOf } from "./array.ts";
import { Engine } from "./engine.ts";
import { gradients } from "./gradients.ts";
import { inOrder } from "./graph.ts";
import { lastStep, scan } from "./loop.ts";
import * as ops from "./ops.ts";
import { RULES } from "./rules.ts";

const positive = (u) => 0.5 + u;
/** Away from the kinks at 0 and ±1, where a finite difference means nothing. */
const smooth = (u) => (u < 0.5 ? -1 : 1) * (((4 * u) % 1) * 0.6 + (Math.floor(4 * u) % 2 ? 1.2 : 0.2));
const indicesBelow = (size) => (u) => Math.floor(u * size);

const arg = (shape, draw = (u) => 3 * u - 1.5) => ({ shape, draw });
const ids = (shape, below) => ({ shape, draw: indicesBelow(below), type: "int32" });
const elementwise = (op, draw) => [op, arg(["m", "n"], draw)];
const matmul = (options, a, b) => [(x, y) => ops.matmul(x, y, options), arg(a), arg(b)];

/** Two states, a weight, a bias and a memory to attend to: every way in which a loop meets a value. */
const recurrent = (reverse) => [
  (start, sequence, weight, bias, memory) => {
    const [hidden, weights] = scan({
      initial: [start, ops.multiply(start, 0.5)],
      sequences: [sequence],
      reverse,
      step([state, other], [slice]) {
        const mixed = ops.tanh(ops.add(ops.add(ops.matmul(state, weight), slice), bias));
        const weights = ops.softmax(ops.matmul(ops.reshape(mixed, ["n", 1, 2]), memory, { transposeB: true }));
        const read = ops.add(ops.reshape(ops.matmul(weights, memory), ["n", 2]), ops.multiply(other, 0.5));
        return { next: [read, state], outputs: [read, weights] };
      },
    });
    return ops.concat([ops.add(hidden, lastStep(hidden, reverse)), ops.reshape(weights, ["m", "n", "k"])], -1);
  },
  ...[["n", 2], ["m", "n", 2], [2, 2], [2], ["n", "k", 2]].map((shape) => arg(shape, (u) => 1.6 * u - 0.8)),
];

/** A function and its arguments. Named axes get new sizes in every run. */
const CASES = {
  add: [ops.add, arg(["m", 1, "n"]), arg(["k", 1])],
  subtract: [ops.subtract, arg(["n"]), arg(["m", "n"])],
  multiply: [ops.multiply, arg(["m", 1]), arg(["k", 1, "n"])],
  "multiply by itself": [(x) => ops.multiply(x, x), arg(["m"])],
  divide: [ops.divide, arg(["m", "n"]), arg(["n"], positive)],
  clip: elementwise((x) => ops.clip(x, -1, 1), smooth),
  exp: elementwise(ops.exp),
  sqrt: elementwise(ops.sqrt, positive),
  erf: elementwise(ops.erf),
  tanh: elementwise(ops.tanh),
  sigmoid: elementwise(ops.sigmoid),
  sign: elementwise((x) => ops.multiply(ops.sign(x), x), smooth),
  relu: elementwise(ops.relu, smooth),
  silu: elementwise(ops.silu),
  gelu: elementwise(ops.gelu),
  "gelu by tanh": elementwise((x) => ops.gelu(x, "tanh")),
  softmax: elementwise(ops.softmax),
  logSoftmax: elementwise(ops.logSoftmax),
  layerNorm: [(x, gain, bias) => ops.layerNorm(x, gain, bias, 0.05), arg(["m", "n", 5]), arg([5]), arg([5])],
  rmsNorm: [(x, gain) => ops.rmsNorm(x, gain, 0.05), arg(["m", "n", 5]), arg([5])],
  "matmul by a weight": matmul({}, ["m", "n", 3], [3, "k"]),
  "matmul by a transposed weight": matmul({ transposeB: true }, ["m", "n", 3], ["k", 3]),
  "matmul, first transposed": matmul({ transposeA: true }, ["m", 3, "n"], [3, "k"]),
  "matmul, both transposed": matmul({ transposeA: true, transposeB: true }, ["m", 3, "n"], ["m", "k", 3]),
  "matmul in batches": matmul({}, [2, "m", "n", 3], [2, "m", 3, "k"]),
  "matmul, second repeated": matmul({ transposeB: true }, [2, "m", "n", 3], [2, 1, "k", 3]),
  "matmul, first repeated": matmul({}, ["n", 3], ["m", 3, "k"]),
  sum: [(x) => ops.sum(x, -2), arg(["m", "n", "k"])],
  broadcast: [(x, y) => ops.broadcast(x, [...y.shape, 2, "n"]), arg([1, "n"]), arg(["m"])],
  reshape: [(x) => ops.reshape(x, [2, "n", "m", 3]), arg(["m", "n", 6])],
  swapAxes: [(x) => ops.swapAxes(x, -3, -1), arg(["m", "n", "k"])],
  concat: [(x, y) => ops.concat([x, y, x], -2), arg(["m", 2]), arg(["n", 2])],
  slice: [(x) => ops.slice(x, -2, 1, 3), arg(["m", 5, "n"])],
  "gather rows": [(x, i) => ops.gather(x, i, -2), arg([3, "k"]), ids(["m", "n"], 3)],
  "gather columns": [(x, i) => ops.gather(x, i, -1), arg(["k", 3]), ids(["m", "n"], 3)],
  takeAlong: [(x, i) => ops.takeAlong(x, i, -1), arg(["m", 3]), ids(["m", "n"], 3)],
  scatterAlong: [(x, i) => ops.scatterAlong(x, i, -2, 3), arg(["m", "n"]), ids(["m", 1], 3)],
  withGradient: [(x) => ops.withGradient(ops.multiply(x, x), [x], (g) => [ops.multiply(g, ops.add(x, x))]), arg(["m"])],
  affine: [ops.affine, arg(["k", "m", 2]), arg([2, 3]), arg([3])],
  attention: [
    (q, keys, values, bias) => attend(q, { keys, values }, 2, bias),
    arg(["k", "m", 4]),
    arg(["k", "n", 4]),
    arg(["k", "n", 4]),
    arg(["k", 1, 1, "n"]),
  ],
  "attention with shared keys": [
    (q, keys, values) => attend(q, { keys, values }, 4),
    arg([1, "m", 4]),
    arg([1, "n", 2]),
    arg([1, "n", 2]),
  ],
  loop: recurrent(false),
  "loop in reverse": recurrent(true),
};

const STEP = 0.01;
const COTANGENTS = 2;

function build([f, ...args]) {
  const inputs = args.map(({ shape, type }) => ops.input(shape, type));
  return { args, inputs, output: f(...inputs) };
}

describe("gradients agree with finite differences", () => {
  test("the cases reach every rule", () => {
    const reached = Object.values(CASES).flatMap((each) => inOrder([build(each).output]).map(({ op }) => op));
    const leaves = ["input", "constant", "stored", "range"];
    expect(new Set([...reached, ...leaves])).toEqual(new Set(Object.keys(RULES)));
  });

  test.each(Object.entries(CASES))("%s", async (_, definition) => {
    const engine = new Engine({ threads: 1 });
    onTestFinished(() => engine.dispose());
    const { args, inputs, output } = build(definition);
    const named = Object.fromEntries(inputs.map((tensor, i) => [`x${i}`, tensor]));
    const floating = Object.keys(named).filter((name) => named[name].type === "float32");
    const cotangent = ops.input(["cotangents", ...output.shape]);
    const found = gradients(
      output,
      floating.map((name) => named[name]),
      cotangent,
    );
    const forward = engine.program({ inputs: named, outputs: { output } });
    const backward = engine.program({
      inputs: { ...named, cotangent },
      outputs: Object.fromEntries(floating.map((name, i) => [`by_${name}`, found[i]])),
    });

    const size = fc.integer({ min: 1, max: 3 });
    const property = fc.asyncProperty(fc.record({ m: size, n: size, k: size }), fc.nat(), async (sizes, seed) => {
      const random = seededRandom(seed);
      const fill = ({ shape: dims, draw, type }) => {
        const shape = dims.map((dim) => sizes[dim] ?? dim);
        const values = Array.from({ length: sizeOf(shape) }, () => draw(random()));
        return { shape, data: (type ? Int32Array : Float32Array).from(values) };
      };
      const feeds = Object.fromEntries(args.map((each, i) => [`x${i}`, fill(each)]));
      const weights = fill(arg([COTANGENTS, ...(await forward.run(feeds)).output.shape]));
      const actual = await backward.run({ ...feeds, cotangent: weights });

      for (const name of floating) {
        const { data, shape } = feeds[name];
        expect(actual[`by_${name}`].shape).toEqual([COTANGENTS, ...shape]);
        for (const i of data.keys()) {
          const moved = async (by) =>
            (await forward.run({ ...feeds, [name]: { shape, data: data.with(i, data[i] + by) } })).output.data;
          const [above, below] = [await moved(STEP), await moved(-STEP)];
          for (let c = 0; c < COTANGENTS; c++) {
            const slope =
              above.reduce((sum, y, j) => sum + weights.data[c * above.length + j] * (y - below[j]), 0) / (2 * STEP);
            expect(Math.abs(actual[`by_${name}`].data[c * data.length + i] - slope)).toBeLessThan(
              1e-3 * (1 + Math.abs(slope)),
            );
          }
        }
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });
});
