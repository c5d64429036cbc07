import type { ModelInput } from "../models/frame.ts";
import type { Parameters } from "../models/uam/network.ts";
import { type Random, shuffled } from "../stats/random.ts";
import { type Floats, type NDArray, rowOf, zeros } from "../tensor/array.ts";
import type { Tensor } from "../tensor/graph.ts";
import { multiply, reshape, subtract, sum } from "../tensor/ops.ts";
import { productOf } from "../tensor/shape.ts";
import type { Losses } from "./history.ts";

/** UAM's loss is the squared distance divided by this. */
const C = 10;

/** A source and its summary, as token ids. */
export interface Pair {
  source: readonly number[];
  target: readonly number[];
  /** The source within its prompt, for a model that has one. */
  input?: ModelInput;
}

export type Weights = Record<string, Floats>;

export interface LossGraph {
  inputs: Record<string, Tensor>;
  /** Each is a scalar: the sum over a batch's pairs. */
  losses: Partial<Record<keyof Losses, Tensor>>;
}

/** What the training loop needs of a model. */
export interface Learner {
  graph(parameter: Parameters): LossGraph;
  /** Draws one entry of a parameter. */
  initial(name: string, random: Random, shape: readonly number[]): number;
  /** The same for the same `random`. Without it, the order does not matter. */
  batches(pairs: readonly Pair[], random?: Random): Pair[][];
  /** The graph's inputs. Without `random`, there is no dropout. */
  feeds(batch: readonly Pair[], random?: Random): Promise<Record<string, NDArray>>;
}

/** ||q~ - x~||² / C, between the predicted and the true counts of the source's tokens. */
export function bagLoss(predicted: Tensor, bag: Tensor): Tensor {
  const difference = subtract(predicted, bag);
  return multiply(total(multiply(difference, difference)), 1 / C);
}

/**
 * The tokens of a batch's sources, which stand in for a pre-trained vocabulary, as that would cost far more. `bag`
 * [batch, 1, tokens] counts them in each source.
 */
export function bagsOf(batch: readonly Pair[]): { tokens: number[]; bag: Floats } {
  const tokens = [...new Set(batch.flatMap(({ source }) => source))];
  const places = new Map(tokens.map((id, place) => [id, place]));
  const bag = zeros([batch.length, 1, tokens.length]);
  for (const [i, { source }] of batch.entries()) for (const id of source) rowOf(bag, i)[places.get(id) as number]++;
  return { tokens, bag };
}

/** The sum of all entries, as a scalar. */
export function total(x: Tensor): Tensor {
  return reshape(sum(reshape(x, [productOf(x.shape)]), -1), []);
}

export function inOrderOf<Item>(items: readonly Item[], random: Random | undefined): Item[] {
  return random ? shuffled(items, random) : [...items];
}

/** A standard normal draw (Box and Muller). */
export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}
