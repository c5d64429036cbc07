// Trains UAM's head together with the top of a pre-trained decoder, by the joint loss over null-padded targets.
// Gradients are derived only between the loss and the parameters, so the encoder and lower layers just run forwards.
import { attend, HIDDEN, linear } from "../models/families/layers.ts";
import type { EncoderDecoder } from "../models/families/network.ts";
import { uncached } from "../models/gradients/gated-networks.ts";
import { runsThatFit } from "../models/runtime/batches.ts";
import { causalFeeds, padded, sourceFeeds } from "../models/runtime/rows.ts";
import { sourceLogits, unit } from "../models/uam/head.ts";
import { type Padding, type Parameters, paddedWithNulls } from "../models/uam/network.ts";
import { integers, zeros } from "../tensor/array.ts";
import {
  add,
  concat,
  gather,
  input,
  logSoftmax,
  multiply,
  reshape,
  scalar,
  sign,
  softmax,
  subtract,
  sum,
  takeAlong,
} from "../tensor/ops.ts";
import { productOf } from "../tensor/shape.ts";
import { bagLoss, bagsOf, inOrderOf, type Learner, type Pair, total } from "./learner.ts";

/** In one batch. A paused training counts its place in batches, so it would resume elsewhere under another limit. */
const MOST_SOURCE_TOKENS = 512;

export interface JointModel {
  /** The summarizer's network, with parameters in the part that is to be trained. */
  network(parameter: Parameters): EncoderDecoder;
  /** The decoder's tokens before a summary. */
  start: readonly number[];
  padding: Padding;
}

export function jointLearner({ network: networkWith, start, padding }: JointModel, batchSize: number): Learner {
  return {
    graph(parameter) {
      const network = networkWith(parameter);
      const { width, heads } = network.sizes;
      const context = uncached();
      const inputs = {
        ids: input(["batch", "source"], "int32"),
        sourceMask: input(["batch", 1, 1, "source"]),
        decoderIds: input(["batch", "time"], "int32"),
        positions: context.positions,
        mask: context.mask,
        /** What each row writes. */
        labels: input(["batch", "time"], "int32"),
        // A row has a 1 in one of these three, or in none if it only starts the decoder or fills up the batch.
        inSummary: input(["batch", "time", 1]),
        isEnd: input(["batch", "time", 1]),
        isNull: input(["batch", "time", 1]),
        /** The rows of the summaries and their ends, counted through the batch. */
        scored: input(["scored"], "int32"),
        tokens: input([1, "tokens"], "int32"),
        bag: input(["batch", 1, "tokens"]),
      };
      const { ids, sourceMask, labels, inSummary, isEnd, isNull, scored, bag } = inputs;
      const memory = network.project(network.encode(network.embed(ids), sourceMask));
      const states = network.decode(inputs.decoderIds, context, (layer, queries) =>
        attend(queries, memory[layer], heads, sourceMask),
      );

      // A step first chooses whether to write <null>, and only if not which token. So null steps, which are most of
      // them, never pass through the output layer, and a search that leaves <null> out needs no other change.
      const isToken = add(inSummary, isEnd);
      const choices = logSoftmax(linear(unit(states), parameter("null.choice", [2, width])));
      const rows = productOf(labels.shape);
      const logProbs = logSoftmax(network.logits(gather(reshape(states, [rows, width]), scored, -2)));
      const likelihood = add(
        total(multiply(choices, concat([isToken, isNull], -1))),
        total(takeAlong(logProbs, gather(reshape(labels, [rows, 1]), scored, -2), -1)),
      );

      const candidates = reshape(network.embed(inputs.tokens), ["tokens", width]);
      const logits = sourceLogits(parameter, { states, written: network.embed(labels), candidates, inSummary });
      // From the end on, a step chooses among its own source's tokens. Given the batch's, it spends its training on
      // telling the sources apart, and not on what the summary has left.
      const foreign = multiply(subtract(scalar(1), inSummary), subtract(scalar(1), sign(bag)));
      const predicted = softmax(add(logits, multiply(foreign, HIDDEN)));
      const counts = sum(multiply(predicted, add(isToken, isNull)), -2);
      return { inputs, losses: { target: multiply(likelihood, -1), source: bagLoss(counts, bag) } };
    },

    // B starts at 0, so training starts from the summarizer as it is. A is drawn as PEFT draws it.
    initial: (name, random, shape) => (name.endsWith(".A") ? (2 * random() - 1) / Math.sqrt(shape[1]) : 0),

    /** Sources of like length go together, and long ones in smaller batches, which bounds the memory. */
    batches(pairs, random) {
      const longestFirst = inOrderOf(pairs, random).sort((a, b) => b.source.length - a.source.length);
      const fits = (run: readonly Pair[]): boolean =>
        run.length <= Math.min(batchSize, MOST_SOURCE_TOKENS / run[0].source.length);
      return inOrderOf(runsThatFit(longestFirst, fits), random);
    },

    async feeds(batch) {
      const sequences = batch.map(({ source, target }) => [
        ...start,
        ...paddedWithNulls(target, source.length, padding),
      ]);
      const table = (from: number, to?: number) =>
        padded(
          sequences.map((ids) => ids.slice(from, to)),
          padding.null,
        );
      const [decoderIds, labels] = [table(0, -1), table(1)];
      const time = labels.shape[1];
      const [inSummary, isEnd, isNull] = [0, 1, 2].map(() => zeros([batch.length, time, 1]));
      const scored = batch.flatMap(({ source, target }, i) => {
        const first = i * time + start.length - 1;
        const end = first + target.length;
        inSummary.data.fill(1, first, end);
        isEnd.data[end] = 1;
        isNull.data.fill(1, end + 1, first + source.length);
        return [...target.keys(), target.length].map((step) => first + step);
      });
      const { tokens, bag } = bagsOf(batch);
      return {
        ...sourceFeeds(
          batch.map(({ source, input = { ids: source } }) => input),
          padding.null,
        ),
        ...causalFeeds(time),
        ...{ decoderIds, labels, inSummary, isEnd, isNull, bag },
        scored: integers(scored),
        tokens: integers(tokens, [1, tokens.length]),
      };
    },
  };
}
