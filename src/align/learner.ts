import type { ModelInput } from "../models/frame.ts";
import type { Parameters } from "../models/uam/network.ts";
import { type Random, shuffled } from "../stats/random.ts";
import type { Floats, NDArray } from "../tensor/array.ts";
import type { Tensor } from "../tensor/graph.ts";
import { multiply, reshape, subtract, sum } from "../tensor/ops.ts";
import { productOf } from "../tensor/shape.ts";
import type { Losses } from "./alignment.ts";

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
  initial(name: string, random: Random): number;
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
