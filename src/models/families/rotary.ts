// Rotary positions (Su and others 2021), and the ways in which checkpoints stretch them over longer texts.
import { z } from "zod";
import { type Floats, rowOf, zeros } from "../../tensor/array.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { add, constant, matmul, multiply, reshape, slice } from "../../tensor/ops.ts";
import type { Dim } from "../../tensor/shape.ts";

export const positive = z.number().positive();

/** `rope_parameters`, or the older `rope_scaling`. */
export const RotaryConfig = z
  .object({
    type: z.enum(["default", "linear", "dynamic", "llama3", "yarn"]),
    rope_type: z.enum(["default", "linear", "dynamic", "llama3", "yarn"]),
    rope_theta: positive,
    factor: positive.nullable(),
    original_max_position_embeddings: positive,
    low_freq_factor: positive,
    high_freq_factor: positive,
    beta_fast: positive.nullable(),
    beta_slow: positive.nullable(),
    attention_factor: positive.nullable(),
    mscale: z.number().nullable(),
    mscale_all_dim: z.number().nullable(),
    truncate: z.boolean(),
    partial_rotary_factor: z.literal(1),
  })
  .partial();

type Config = z.infer<typeof RotaryConfig>;

/** How a layer turns its heads. The first half of the axes that turn is paired with the second. */
export interface Rotary {
  /** Each pair's angle for one position. Axes beyond the pairs stay as they are. */
  frequencies: Float32Array;
  /** The same in a sequence that LongRoPE counts as long. */
  longFrequencies?: Float32Array;
  /** What the axes that turn are multiplied by. */
  length: number;
}

interface Base {
  headSize: number;
  theta: number;
}

interface Geometry extends Base {
  /** The length that the model was first trained on, and how many times longer it now reads. */
  trained: number;
  factor: number;
}

/** For each way of scaling, the share of a pair's frequency that is slowed by the factor. */
const SLOWED: Record<NonNullable<Config["type"]>, (pair: number, geometry: Geometry, config: Config) => number> = {
  default: () => 0,
  // This changes only beyond the model's positions, where no text is let in.
  dynamic: () => 0,
  linear: () => 1,
  llama3(pair, geometry, { low_freq_factor: low = 1, high_freq_factor: high = 4 }) {
    const turns = (geometry.trained * frequencyOf(pair, geometry)) / (2 * Math.PI);
    return 1 - ramp(turns, low, high);
  },
  yarn(pair, { headSize, theta, trained }, { beta_fast, beta_slow, truncate = true }) {
    const pairThatTurns = (turns: number): number =>
      (headSize * Math.log(trained / (2 * Math.PI * turns))) / (2 * Math.log(theta));
    const [fast, slow] = [pairThatTurns(beta_fast ?? 32), pairThatTurns(beta_slow ?? 1)];
    const low = Math.max(0, truncate ? Math.floor(fast) : fast);
    const high = Math.min(headSize - 1, truncate ? Math.ceil(slow) : slow);
    return ramp(pair, low, high === low ? high + 0.001 : high);
  },
};

export function frequencyOf(pair: number, { headSize, theta }: Base): number {
  return theta ** ((-2 * pair) / headSize);
}

export function rotaryFor(
  config: Config,
  { headSize, theta: usualTheta, positions }: Base & { positions: number },
): Rotary {
  const { rope_theta: theta = usualTheta, original_max_position_embeddings: trained = positions } = config;
  const type = config.rope_type ?? config.type ?? "default";
  const geometry = { headSize, theta, trained, factor: config.factor ?? positions / trained };
  const frequencies = Float32Array.from({ length: headSize / 2 }, (_, pair) => {
    const slowed = SLOWED[type](pair, geometry, config);
    return frequencyOf(pair, geometry) * (1 - slowed + slowed / geometry.factor);
  });
  return { frequencies, length: type === "yarn" ? yarnLength(geometry.factor, config) : 1 };
}

interface Rotating {
  rotaries: readonly Rotary[];
  sizes: { headSize: number };
}

/** At each position, a row of cosines and a row of sines for each rotary. */
export function rotationShape<Time extends Dim>({ rotaries, sizes }: Rotating, time: Time): [Time, number, number] {
  return [time, 2 * rotaries.length, sizes.headSize];
}

/** It is worked out here, as a GPU's sines are far less exact. Angles have 32 bits, as PyTorch's do. */
export function rotationOf(network: Rotating, positions: readonly number[], long: boolean): Floats {
  const rotation = zeros(rotationShape(network, positions.length));
  let row = 0;
  for (const position of positions) {
    for (const { frequencies, longFrequencies = frequencies, length } of network.rotaries) {
      const [cosines, sines] = [rowOf(rotation, row++).fill(1), rowOf(rotation, row++)];
      for (let axis = 0; axis < 2 * frequencies.length; axis++) {
        const angle = Math.fround(position * (long ? longFrequencies : frequencies)[axis % frequencies.length]);
        cosines[axis] = length * Math.cos(angle);
        sines[axis] = length * Math.sin(angle);
      }
    }
  }
  return rotation;
}

/** Turns each head of [batch, time, heads, headSize] by the network's rotary number `which`, and multiplies by `scale`. */
export function rotator(rotation: Tensor, rotary: Rotary, which: number, scale: number): (x: Tensor) => Tensor {
  const [time, , size] = rotation.shape;
  const [headSize, half] = [Number(size), rotary.frequencies.length];
  const [cosines, sines] = [2 * which, 2 * which + 1].map((row) =>
    reshape(multiply(slice(rotation, -2, row, 1), scale), [time, 1, size]),
  );
  // As a product, a quarter turn is faster than cutting and joining, above all in the backward pass.
  const quarterTurn = zeros([headSize, headSize]);
  for (let axis = 0; axis < half; axis++) {
    rowOf(quarterTurn, axis)[axis + half] = 1;
    rowOf(quarterTurn, axis + half)[axis] = -1;
  }
  const turn = constant(quarterTurn);
  return (x) => add(multiply(x, cosines), multiply(matmul(x, turn), sines));
}

/** YaRN lengthens queries and keys, which sharpens attention as the text grows. */
function yarnLength(factor: number, { attention_factor, mscale, mscale_all_dim }: Config): number {
  const lengthAt = (slope: number): number => 1 + 0.1 * slope * Math.log(Math.max(1, factor));
  return attention_factor ?? (mscale && mscale_all_dim ? lengthAt(mscale) / lengthAt(mscale_all_dim) : lengthAt(1));
}

function ramp(value: number, low: number, high: number): number {
  return Math.min(1, Math.max(0, (value - low) / (high - low)));
}
