// Rotary positions (Su and others 2021), and the ways in which checkpoints stretch them over longer texts.
import { z } from "zod";
import { type Floats, rowOf, zeros } from "../../tensor/array.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { add, constant, matmul, multiply, reshape, slice } from "../../tensor/ops.ts";

const positive = z.number().positive();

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

interface Geometry {
  headSize: number;
  theta: number;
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
  llama3(pair, { headSize, theta, trained }, { low_freq_factor: low = 1, high_freq_factor: high = 4 }) {
    const turns = (trained * theta ** ((-2 * pair) / headSize)) / (2 * Math.PI);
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

/** From positions to their cosines and sines, [positions, 2, headSize]. Angles have 32 bits, as PyTorch's do. */
export function rotationFor(
  config: Config,
  { headSize, theta: usualTheta, positions }: { headSize: number; theta: number; positions: number },
): (positions: readonly number[]) => Floats {
  const { rope_theta: theta = usualTheta, original_max_position_embeddings: trained = positions } = config;
  const type = config.rope_type ?? config.type ?? "default";
  const geometry = { headSize, theta, trained, factor: config.factor ?? positions / trained };
  const frequencies = Float32Array.from({ length: headSize / 2 }, (_, pair) => {
    const slowed = SLOWED[type](pair, geometry, config);
    return theta ** ((-2 * pair) / headSize) * (1 - slowed + slowed / geometry.factor);
  });
  const length = type === "yarn" ? yarnLength(geometry.factor, config) : 1;

  return (wanted) => {
    const rotation = zeros([wanted.length, 2, headSize]);
    for (const [i, position] of wanted.entries()) {
      const [cosines, sines] = [rowOf(rotation, 2 * i), rowOf(rotation, 2 * i + 1)];
      for (let axis = 0; axis < headSize; axis++) {
        const angle = Math.fround(position * frequencies[axis % frequencies.length]);
        cosines[axis] = length * Math.cos(angle);
        sines[axis] = length * Math.sin(angle);
      }
    }
    return rotation;
  };
}

/** Turns each head of [batch, time, heads, headSize], whose halves hold the pairs, and multiplies by `scale`. */
export function rotator(rotation: Tensor, scale: number): (x: Tensor) => Tensor {
  const [time, , size] = rotation.shape;
  const [headSize, half] = [Number(size), Number(size) / 2];
  const [cosines, sines] = [0, 1].map((row) => reshape(multiply(slice(rotation, -2, row, 1), scale), [time, 1, size]));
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
