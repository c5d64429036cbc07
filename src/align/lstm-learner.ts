// Trains the LSTM summarizer from nothing: with the joint loss over null-padded targets, or as the plain baseline.
import type { LstmConfig } from "../checkpoint/trained-model.ts";
import { chunks } from "../models/runtime/batches.ts";
import { BOS, EOS, NULL, type Parameters, paddedWithNulls, uamNetwork } from "../models/uam/network.ts";
import type { Random } from "../stats/random.ts";
import { type Floats, type NDArray, rowOf, zeros } from "../tensor/array.ts";
import type { Tensor } from "../tensor/graph.ts";
import { input, logSoftmax, multiply, reshape, softmax, sum, takeAlong } from "../tensor/ops.ts";
import { bagLoss, inOrderOf, type Learner, type LossGraph, normal, type Pair, total } from "./learner.ts";

/** Batches of long sources are made smaller, so that one array of logits stays within 200 MB. */
const MOST_LOGITS = 50e6;

export interface LstmTraining {
  batchSize: number;
  dropout: number;
}

export function lstmLearner({ sizes, uam }: LstmConfig, { batchSize, dropout }: LstmTraining): Learner {
  const { vocabulary, width } = sizes;
  const masks: Record<string, Tensor> = {};
  const maskAt = (place: string): Tensor =>
    (masks[`keep.${place}`] ??= input([place.startsWith("encoder") ? "source" : "time", "batch", width]));

  function graph(parameter: Parameters): LossGraph {
    const inputs = {
      sourceIds: input(["source", "batch"], "int32"),
      decoderIds: input(["time", "batch"], "int32"),
      labels: input(["time", "batch", 1], "int32"),
      /** -1 where a label counts, and 0 where it only fills up the batch. */
      signs: input(["time", "batch", 1]),
      bag: input(["batch", vocabulary]),
    };
    const network = uamNetwork(sizes, parameter, dropout > 0 ? maskAt : undefined);
    const { outputs } = network.decode(inputs.decoderIds, network.encode(network.embed(inputs.sourceIds, "source")));
    const kept = dropout > 0 ? multiply(outputs, maskAt("output")) : outputs;
    const logProbs = takeAlong(logSoftmax(network.logits(kept, "target")), inputs.labels, -1);
    const losses: LossGraph["losses"] = { target: total(multiply(logProbs, inputs.signs)) };
    if (uam) {
      const predicted = sum(softmax(network.logits(kept, "source")), -3);
      losses.source = bagLoss(reshape(predicted, inputs.bag.shape), inputs.bag);
    }
    return { inputs: { ...inputs, ...masks }, losses };
  }

  return {
    graph,

    initial(name, random) {
      // A tied matrix must start large, or copying a token is slow to be learned.
      if (name === "embeddings") return 0.3 * normal(random);
      return /(bias|adapter)$/.test(name) ? 0 : 0.2 * random() - 0.1;
    },

    batches(pairs, random) {
      const byLength: Pair[][] = [];
      for (const pair of inOrderOf(pairs, random)) {
        byLength[pair.source.length] ??= [];
        byLength[pair.source.length].push(pair);
      }
      const most = (length: number): number => Math.min(batchSize, MOST_LOGITS / (length * vocabulary));
      return inOrderOf(
        byLength.flatMap((group, length) => chunks(group, most(length))),
        random,
      );
    },

    async feeds(batch, random) {
      const length = batch[0].source.length;
      const labels = batch.map(({ target }) => (uam ? paddedWithNulls(target, length) : [...target, EOS]));
      const time = Math.max(...labels.map((each) => each.length));
      const bag = zeros([batch.length, vocabulary]);
      for (const [i, { source }] of batch.entries()) for (const id of source) rowOf(bag, i)[id]++;

      /** [steps, batch] */
      const table = <Data extends Float32Array | Int32Array>(data: Data, at: (step: number, i: number) => number) => {
        for (let k = 0; k < data.length; k++) data[k] = at(Math.floor(k / batch.length), k % batch.length);
        return { data, shape: [data.length / batch.length, batch.length] };
      };
      const column = ({ data, shape }: NDArray): NDArray => ({ data, shape: [...shape, 1] });
      const cells = time * batch.length;
      const feeds: Record<string, NDArray> = {
        sourceIds: table(new Int32Array(length * batch.length), (step, i) => batch[i].source[step]),
        decoderIds: table(new Int32Array(cells), (step, i) => (step === 0 ? BOS : (labels[i][step - 1] ?? NULL))),
        labels: column(table(new Int32Array(cells), (step, i) => labels[i][step] ?? NULL)),
        signs: column(table(new Float32Array(cells), (step, i) => (step < labels[i].length ? -1 : 0))),
        bag,
      };
      for (const [name, { shape }] of Object.entries(masks)) {
        feeds[name] = dropoutMask([shape[0] === "source" ? length : time, batch.length, width], dropout, random);
      }
      return feeds;
    },
  };
}

function dropoutMask(shape: number[], rate: number, random: Random | undefined): Floats {
  const mask = zeros(shape);
  const { data } = mask;
  if (!random) data.fill(1);
  else for (let i = 0; i < data.length; i++) data[i] = random() < rate ? 0 : 1 / (1 - rate);
  return mask;
}
