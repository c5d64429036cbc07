// A linear probe: the direction in a checker's token states along which unsupported words lie.
import { dot, mean, sum } from "../dist/stats/describe.js";

/** Per word, on standardized states. So strong a penalty leaves little to overfit, and lets a few steps converge. */
const PENALTY = 3;
const STEPS = 10;

/**
 * Ridge regression by conjugate gradients. `sets` are lists of `{ state, positive }`. Each is centred on its own mean,
 * so that the probe cannot learn which set a word is from, and the first gives the scale. Returns the probe's
 * weights, and its mean score on that first set.
 */
export function fitProbe(sets, setWeights) {
  const width = sets[0][0].state.length;
  const centres = sets.map((words) => weightedSum(words, () => 1 / words.length));
  const variance = new Float32Array(width);
  for (const { state } of sets[0])
    for (let d = 0; d < width; d++) variance[d] += (state[d] - centres[0][d]) ** 2 / sets[0].length;
  const count = sum(sets.map(({ length }, s) => length * setWeights[s]));

  /** The centred states, transposed, times a value for each word. */
  function back(valueFor) {
    const total = new Float32Array(width);
    for (const [s, words] of sets.entries()) {
      const values = words.map((word) => valueFor(word, s));
      const centre = mean(values);
      add(
        total,
        weightedSum(words, (i) => values[i] - centre),
        setWeights[s] / count,
      );
    }
    return total;
  }

  const probe = new Float32Array(width);
  const residual = back(({ positive }) => Number(positive));
  let [direction, before] = [new Float32Array(width), Infinity];
  for (let step = 0; step < STEPS; step++) {
    const scaled = residual.map((value, d) => value / variance[d]);
    const size = dot(residual, scaled);
    direction = add(scaled, direction, size / before);
    const image = add(
      back(({ state }) => dot(state, direction)),
      direction.map((value, d) => value * variance[d]),
      PENALTY,
    );
    const length = size / dot(direction, image);
    add(probe, direction, length);
    add(residual, image, -length);
    before = size;
  }
  const spread = Math.sqrt(mean(sets[0].map(({ state }) => (dot(state, probe) - dot(centres[0], probe)) ** 2)));
  return { weights: probe.map((weight) => weight / spread), centre: dot(centres[0], probe) / spread };
}

function weightedSum(words, weightOf) {
  const total = new Float32Array(words[0].state.length);
  for (const [i, { state }] of words.entries()) add(total, state, weightOf(i));
  return total;
}

function add(total, vector, times) {
  for (let d = 0; d < total.length; d++) total[d] += times * vector[d];
  return total;
}
