// PEGASUS (Zhang and others 2020): BART's layers with fixed sinusoidal positions, and a norm before each sublayer.
import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import { rowOf, zeros } from "../../tensor/array.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { add, constant, gather } from "../../tensor/ops.ts";
import { bartLayers } from "./bart-layers.ts";
import type { EncoderDecoder } from "./network.ts";

export function pegasus(checkpoint: Checkpoint): EncoderDecoder {
  const { config, norm, assemble } = bartLayers(checkpoint);
  const { max_position_embeddings: count, d_model: width, pad_token_id: pad = 0, eos_token_id: eos = 1 } = config;
  const decoderStart = config.decoder_start_token_id ?? pad;
  const mask = checkpoint.tokenizer.idOf("<mask_1>") ?? Infinity;

  let computed: Tensor | undefined;
  /** The first checkpoints leave the table out. */
  function table(name: string): Tensor {
    if (checkpoint.weights.has(name)) return checkpoint.weights.get(name, [count, width]);
    computed ??= sinusoids(count, width);
    return computed;
  }

  return {
    ...assemble({
      normsFirst: true,
      enter: (embeddings, positions, stack) =>
        add(embeddings, gather(table(`${stack}.embed_positions.weight`), positions, -2)),
      leave: (states, stack) => norm(states, `${stack}.layer_norm`),
    }),
    tokens: { before: [], after: [eos], pad, decoderStart },
    // It was pre-trained to write masked sentences, so the summary is the sentence of a text that is only a mask.
    infill:
      mask < config.vocab_size ? (prefix) => ({ ids: [mask, eos], decoderIds: [decoderStart, ...prefix] }) : undefined,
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
