// Fits UAM's head on a frozen summarizer. That model has never seen a null token, so its decoder runs only over the
// summary, and the null steps are not learned: together they predict whatever the written steps leave over.
import type { CanEmbed } from "../models/capabilities.ts";
import { chunks } from "../models/runtime/batches.ts";
import { sourceLogits } from "../models/uam/head.ts";
import { stack, zeros } from "../tensor/array.ts";
import { add, divide, input, multiply, relu, softmax, subtract, sum } from "../tensor/ops.ts";
import { bagLoss, bagsOf, inOrderOf, type Learner, type Pair } from "./learner.ts";

/** The frozen model's states are the slow part, so up to this many bytes of them are kept for later epochs. */
const KEPT_BYTES = 1e9;

export function headLearner(base: CanEmbed, batchSize: number): Learner {
  const { width } = base;
  const kept = new Map<Pair, Float32Array>();
  let keptBytes = 0;

  /** Each pair's [steps, width]. */
  async function statesOf(batch: readonly Pair[]): Promise<Float32Array[]> {
    const missing = batch.filter((pair) => !kept.has(pair));
    const computed = await base.states(
      missing.map(({ source, target, input = { ids: source } }) => ({
        input,
        summary: target,
        steps: [...target.keys()],
      })),
    );
    return batch.map((pair) => {
      const known = kept.get(pair);
      if (known) return known;
      const { data } = stack(computed[missing.indexOf(pair)]);
      keptBytes += data.byteLength;
      if (keptBytes <= KEPT_BYTES) kept.set(pair, data);
      return data;
    });
  }

  return {
    graph(parameter) {
      const inputs = {
        states: input(["batch", "steps", width]),
        written: input(["batch", "steps", width]),
        /** 0 at the steps that only fill up the batch. */
        real: input(["batch", "steps", 1]),
        candidates: input(["tokens", width]),
        bag: input(["batch", 1, "tokens"]),
      };
      const used = sum(multiply(softmax(sourceLogits(parameter, inputs)), inputs.real), -2);
      const left = relu(subtract(inputs.bag, used));
      const nullSteps = subtract(sum(inputs.bag, -1), sum(inputs.real, -2));
      const byNulls = multiply(left, divide(nullSteps, sum(left, -1)));
      return { inputs, losses: { source: bagLoss(add(used, byNulls), inputs.bag) } };
    },

    initial: () => 0,

    batches: (pairs, random) => chunks(inOrderOf(pairs, random), batchSize),

    async feeds(batch) {
      const { tokens, bag } = bagsOf(batch);
      const steps = Math.max(...batch.map(({ target }) => target.length));
      const [states, written, real] = [width, width, 1].map((size) => zeros([batch.length, steps, size]));
      const computed = await statesOf(batch);
      for (const [i, { target }] of batch.entries()) {
        states.data.set(computed[i], i * steps * width);
        written.data.set((await base.embeddings(target)).data, i * steps * width);
        real.data.fill(1, i * steps, i * steps + target.length);
      }
      return { states, written, real, bag, candidates: await base.embeddings(tokens) };
    },
  };
}
