// PEGASUS (Zhang and others 2020): BART's layers with fixed sinusoidal positions, and a norm before each sublayer.
import { type Checkpoint, configOf } from "../../checkpoint/checkpoint.ts";
import { rowOf, zeros } from "../../tensor/array.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { constant, gather } from "../../tensor/ops.ts";
import { BartConfig, bartLayers } from "./bart-layers.ts";
import type { EncoderDecoder } from "./network.ts";

export function pegasus(checkpoint: Checkpoint): EncoderDecoder {
  const config = configOf(checkpoint, BartConfig);
  const { max_position_embeddings: count, d_model: width, pad_token_id: pad = 0, eos_token_id: eos = 1 } = config;
  const decoderStart = config.decoder_start_token_id ?? pad;

  let computed: Tensor | undefined;
  /** The first checkpoints leave the table out. */
  function rowsAt(positions: Tensor, name: string): Tensor {
    if (checkpoint.weights.has(name)) return gather(checkpoint.weights.get(name, [count, width]), positions, -2);
    computed ??= sinusoids(count, width);
    return gather(computed, positions, -2);
  }

  return {
    ...bartLayers(checkpoint, config, { normsFirst: true, bareEmbeddings: true, rowsAt }),
    tokens: { before: [], after: [eos], pad, decoderStart, mask: checkpoint.tokenizer.idOf("<mask_1>") },
    // It was pre-trained to write masked sentences, so the summary is the sentence of a text that is only a mask.
    infill: (prefix, mask) => ({ ids: [mask, eos], decoderIds: [decoderStart, ...prefix] }),
  };
}

/** The sines fill the first half of a row, and the cosines the second. */
function sinusoids(count: number, width: number): Tensor {
  const table = zeros([count, width]);
  const half = Math.ceil(width / 2);
  for (let position = 0; position < count; position++) {
    rowOf(table, position).forEach((_, axis, row) => {
      const angle = position / 10_000 ** ((2 * (axis % half)) / width);
      row[axis] = axis < half ? Math.sin(angle) : Math.cos(angle);
    });
  }
  return constant(table);
}
