// The programs that run a trained LSTM summarizer, on one source at a time.
import type { LstmConfig } from "../../checkpoint/trained-model.ts";
import type { Weights } from "../../checkpoint/weights.ts";
import type { Engine, Program } from "../../tensor/engine.ts";
import { gradients } from "../../tensor/gradients.ts";
import { add, concat, input, logSoftmax, multiply, slice, softmax, subtract } from "../../tensor/ops.ts";
import { layerNumbers } from "../families/layers.ts";
import { uamNetwork } from "./network.ts";

export interface LstmPrograms {
  /** From `ids` [source, 1]. `states` [1, all widths] are the decoder's, side by side. */
  encoding: Program<"ids", "memory" | "states">;
  /** From `ids` [time, batch] and the states before them, to results [time, batch, ...]. */
  decoding: Program<"ids" | "memory" | "before" | "mask", "states" | "outputs" | "attention" | "logits" | "logProbs">;
  /** UAM's head, from `outputs` to distributions over the vocabulary. */
  predicting: Program<"outputs", "predicted"> | undefined;
  embedding: Program<"ids", "embeddings">;
  /** From `cotangents` [objectives, time, 1, vocabulary] by the log-probabilities, to [objectives, source, 1, 1]. */
  gating: Program<"sourceIds" | "baselineIds" | "baselineScale" | "gates" | "ids" | "cotangents", "gradient">;
}

export function lstmPrograms(engine: Engine, { sizes, uam }: LstmConfig, weights: Weights): LstmPrograms {
  const { width, layers, vocabulary } = sizes;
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

  const gated = {
    sourceIds,
    baselineIds: input(["source", 1], "int32"),
    baselineScale: input([1]),
    gates: input(["source", 1, 1]),
    ids: input(["time", 1], "int32"),
    cotangents: input(["objectives", "time", 1, vocabulary]),
  };
  const baseline = multiply(network.embed(gated.baselineIds, "source"), gated.baselineScale);
  const between = network.encode(add(baseline, multiply(gated.gates, subtract(embeddings, baseline))));
  const scored = logSoftmax(network.logits(network.decode(gated.ids, between).outputs, "target"));

  return {
    encoding: engine.program({
      inputs: { ids: sourceIds },
      outputs: { memory: encoded.memory, states: concat(encoded.states, -1) },
    }),
    decoding: engine.program({
      inputs: { ids, memory, before, mask },
      outputs: { ...decoded, states: concat(decoded.states, -1), logits, logProbs: logSoftmax(logits) },
    }),
    predicting: uam
      ? engine.program({ inputs: { outputs }, outputs: { predicted: softmax(network.logits(outputs, "source")) } })
      : undefined,
    embedding: engine.program({ inputs: { ids: sourceIds }, outputs: { embeddings } }),
    gating: engine.program({
      inputs: gated,
      outputs: { gradient: gradients(scored, [gated.gates], gated.cotangents)[0] },
    }),
  };
}
