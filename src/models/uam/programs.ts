// The programs that run a trained LSTM summarizer, on one source at a time.
import type { LstmConfig } from "../../checkpoint/trained-model.ts";
import type { Weights } from "../../checkpoint/weights.ts";
import type { Engine } from "../../tensor/engine.ts";
import { gradients } from "../../tensor/gradients.ts";
import { concat, input, logSoftmax, slice, softmax, swapAxes } from "../../tensor/ops.ts";
import { layerNumbers } from "../families/layers.ts";
import { gatedEmbeddings } from "../gradients/gated-networks.ts";
import { uamNetwork } from "./network.ts";

export type LstmPrograms = ReturnType<typeof lstmPrograms>;

export function lstmPrograms(engine: Engine, { sizes, uam }: LstmConfig, weights: Weights) {
  const { width, layers } = sizes;
  const network = uamNetwork(sizes, weights.get);
  const sourceIds = input(["source", 1], "int32");
  const embeddings = network.embed(sourceIds, "source");
  const encoded = network.encode(embeddings);

  const ids = input(["time", "batch"], "int32");
  const [memory, mask] = [input([1, "source", width]), input([1, 1, "source"])];
  const before = input(["batch", (1 + 2 * layers) * width]);
  const states = layerNumbers(1 + 2 * layers).map((i) => slice(before, -1, i * width, width));
  const decoded = network.decode(ids, { memory, states }, mask);
  const logits = network.logits(decoded.outputs, "target");
  const outputs = input(["time", 1, width]);

  const gated = gatedEmbeddings((own) => network.embed(own, "source"), "source");
  const between = network.encode(swapAxes(gated.embeddings, -3, -2));
  const scored = logSoftmax(network.logits(network.decode(ids, between).outputs, "target"));
  const cotangents = input(["objectives", ...scored.shape]);

  return {
    /** From `ids` [source, 1]. `states` [1, all widths] are the decoder's, side by side. */
    encoding: engine.program({
      inputs: { ids: sourceIds },
      outputs: { memory: encoded.memory, states: concat(encoded.states, -1) },
    }),
    /** From `ids` [time, batch] and the states before them, to results [time, batch, ...]. */
    decoding: engine.program({
      inputs: { ids, memory, before, mask },
      outputs: { ...decoded, states: concat(decoded.states, -1), logits, logProbs: logSoftmax(logits) },
    }),
    /** UAM's head, from `outputs` to distributions over the vocabulary. */
    predicting: uam
      ? engine.program({ inputs: { outputs }, outputs: { predicted: softmax(network.logits(outputs, "source")) } })
      : undefined,
    embedding: engine.program({ inputs: { ids: sourceIds }, outputs: { embeddings } }),
    /** From `cotangents` by the log-probabilities, to [objectives, batch, source]. */
    gating: engine.program<string, "gradient">({
      inputs: { ...gated.inputs, ids, cotangents },
      outputs: { gradient: gradients(scored, [gated.inputs.gates], cotangents)[0] },
    }),
  };
}
