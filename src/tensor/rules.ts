// One gradient rule per operation.
import type { Operation, Tensor } from "./graph.ts";
import {
  add,
  broadcast,
  divide,
  erf,
  exp,
  matmul,
  mean,
  multiply,
  range,
  relu,
  reshape,
  scalar,
  scatterAlong,
  sigmoid,
  sign,
  slice,
  sqrt,
  subtract,
  sum,
  swapAxes,
  takeAlong,
  tanh,
} from "./ops.ts";
import { dimAt, productOf, type Shape, sumOf } from "./shape.ts";

/**
 * Turns `g`, the gradient by an operation's result `y`, into the gradient by each of its inputs.
 * `g` has the shape `[...lead, ...y.shape]`, so that one backward pass can carry a batch of cotangents.
 * A result may still have the axes along which its input was broadcast: the caller sums them away.
 */
type Rule<Op extends Operation> = (g: Tensor, y: Tensor<Op>, lead: Shape) => (Tensor | undefined)[];

export const RULES: { [Op in Operation]: Rule<Op> } = {
  input: () => [],
  constant: () => [],
  stored: () => [],
  range: () => [],
  sign: () => [],
  // The gradients by all of a loop's results go back together, by the rule in loop-rule.ts.
  loop: () => [],
  steps: () => [],

  add: (g) => [g, g],
  subtract: (g) => [g, multiply(g, -1)],
  multiply: (g, { inputs: [a, b] }) => [multiply(g, b), multiply(g, a)],
  divide: (g, y) => [divide(g, y.inputs[1]), multiply(g, divide(multiply(y, -1), y.inputs[1]))],
  clip: (g, { inputs: [x], attributes: { low, high } }) => [
    multiply(g, multiply(isPositive(subtract(x, low)), isPositive(subtract(scalar(high), x)))),
  ],

  exp: (g, y) => [multiply(g, y)],
  sqrt: (g, y) => [divide(g, multiply(y, 2))],
  erf: (g, { inputs: [x] }) => [multiply(g, multiply(exp(multiply(square(x), -1)), 2 / Math.sqrt(Math.PI)))],
  tanh: (g, y) => [multiply(g, oneMinus(square(y)))],
  sigmoid: (g, y) => [multiply(g, multiply(y, oneMinus(y)))],
  relu: (g, y) => [multiply(g, sign(y))],
  silu(g, y) {
    const gate = sigmoid(y.inputs[0]);
    return [multiply(g, add(gate, multiply(y, oneMinus(gate))))];
  },
  gelu: (g, { inputs: [x], attributes }) => [multiply(g, GELU_SLOPES[attributes.approximate](x))],

  softmax: (g, y) => [multiply(subtract(g, sum(multiply(g, y), -1)), y)],
  logSoftmax: (g, y) => [subtract(g, multiply(exp(y), sum(g, -1)))],
  layerNorm(g, { inputs: [x, gain], attributes }) {
    const [byCentered, byGain] = throughRmsNorm(g, centered(x), gain, attributes.epsilon);
    return [centered(byCentered), byGain, g];
  },
  rmsNorm: (g, { inputs: [x, gain], attributes }) => throughRmsNorm(g, x, gain, attributes.epsilon),

  matmul(g, { inputs, attributes: { transposeA, transposeB } }, lead) {
    const [a, b] = inputs;
    const byA = transposeA
      ? matmul(b, g, { transposeA: transposeB, transposeB: true })
      : matmul(g, b, { transposeB: !transposeB });
    // A weight matrix sums over the batch inside one product, rather than getting a gradient for each member.
    const [rowsOfA, rowsOfG] = b.shape.length === 2 && !transposeA ? [asMatrix(a, []), asMatrix(g, lead)] : [a, g];
    const byB = transposeB
      ? matmul(rowsOfG, rowsOfA, { transposeA: true, transposeB: transposeA })
      : matmul(rowsOfA, rowsOfG, { transposeA: !transposeA });
    return inputs.length > 2 ? [byA, byB, g] : [byA, byB];
  },
  attention: (g) => [g],

  sum: (g, { inputs: [x] }, lead) => [broadcast(g, [...lead, ...x.shape])],
  broadcast: (g) => [g],
  reshape: (g, { inputs: [x] }, lead) => [reshape(g, [...lead, ...x.shape])],
  swapAxes: (g, { attributes: { axes } }) => [swapAxes(g, ...axes)],
  concat(g, { inputs, attributes: { axis } }) {
    const sizes = inputs.map((part) => dimAt(part.shape, axis));
    return sizes.map((size, i) => slice(g, axis, sumOf(sizes.slice(0, i)), size));
  },
  slice: (g, { inputs: [x], shape, attributes: { axis, start } }) => [
    scatterAlong(g, alongAxis(range(start, dimAt(shape, axis)), axis), axis, dimAt(x.shape, axis)),
  ],
  gather(g, { inputs: [x, indices], attributes: { axis } }, lead) {
    const values = reshape(g, [...lead, ...x.shape.with(axis, productOf(indices.shape))]);
    return [scatterAlong(values, alongAxis(indices, axis), axis, dimAt(x.shape, axis))];
  },
  takeAlong: (g, { inputs: [x, indices], attributes: { axis } }) => [
    scatterAlong(g, indices, axis, dimAt(x.shape, axis)),
  ],
  withGradient: (g, { attributes }, lead) => [undefined, ...attributes.rule(g, lead)],
  scatterAlong: (g, { inputs: [, indices], attributes: { axis } }) => [takeAlong(g, indices, axis)],
};

const square = (x: Tensor): Tensor => multiply(x, x);
const oneMinus = (x: Tensor): Tensor => subtract(scalar(1), x);
const isPositive = (x: Tensor): Tensor => sign(relu(x));
const centered = (x: Tensor): Tensor => subtract(x, mean(x, -1));

/** GELU is x Φ(x), so its slope is Φ(x) + x Φ'(x), with Φ exact or approximated by tanh. */
const GELU_SLOPES = {
  none(x: Tensor): Tensor {
    const below = multiply(add(erf(multiply(x, Math.SQRT1_2)), 1), 0.5);
    const density = multiply(exp(multiply(square(x), -0.5)), 1 / Math.sqrt(2 * Math.PI));
    return add(below, multiply(x, density));
  },
  tanh(x: Tensor): Tensor {
    const [scale, cubic] = [Math.sqrt(2 / Math.PI), 0.044715];
    const curve = tanh(multiply(x, add(multiply(square(x), scale * cubic), scale)));
    const innerSlope = add(multiply(square(x), 3 * scale * cubic), scale);
    return multiply(add(add(curve, 1), multiply(multiply(x, innerSlope), oneMinus(square(curve)))), 0.5);
  },
};

/** The gradients of `gain * x / rms(x)` by `x` and by `gain`. */
function throughRmsNorm(g: Tensor, x: Tensor, gain: Tensor, epsilon: number): [Tensor, Tensor] {
  const inverse = divide(scalar(1), sqrt(add(mean(square(x), -1), epsilon)));
  const normalized = multiply(x, inverse);
  const scaled = multiply(g, gain);
  const byX = multiply(subtract(scaled, multiply(normalized, mean(multiply(scaled, normalized), -1))), inverse);
  return [byX, multiply(g, normalized)];
}

/** All axes between the leading ones and the last, as one. */
function asMatrix(x: Tensor, lead: Shape): Tensor {
  return reshape(x, [...lead, productOf(x.shape.slice(lead.length, -1)), dimAt(x.shape, -1)]);
}

/** The indices, flattened and laid along an axis so that they broadcast over the axes after it. */
function alongAxis(indices: Tensor, axis: number): Tensor {
  return reshape(indices, [productOf(indices.shape), ...Array<number>(-axis - 1).fill(1)]);
}
