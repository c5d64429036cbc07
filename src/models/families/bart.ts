// BART and DistilBART (Lewis and others 2020): learned positions, and a norm after each residual sum.
import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import { add, gather } from "../../tensor/ops.ts";
import { bartLayers } from "./bart-layers.ts";
import type { EncoderDecoder } from "./network.ts";

const POSITION_OFFSET = 2;

export function bart(checkpoint: Checkpoint): EncoderDecoder {
  const { config, norm, assemble } = bartLayers(checkpoint);
  const { bos_token_id: bos = 0, pad_token_id: pad = 1, eos_token_id: eos = 2 } = config;
  const decoderStart = config.decoder_start_token_id ?? eos;
  const mask = checkpoint.tokenizer.idOf("<mask>") ?? Infinity;

  return {
    ...assemble({
      normsFirst: false,
      enter(embeddings, positions, stack) {
        const shape = [config.max_position_embeddings + POSITION_OFFSET, config.d_model];
        const learned = checkpoint.weights.get(`${stack}.embed_positions.weight`, shape);
        const placed = add(embeddings, gather(learned, add(positions, POSITION_OFFSET), -2));
        return norm(placed, `${stack}.layernorm_embedding`);
      },
      leave: (states) => states,
    }),
    tokens: { before: [bos], after: [eos], pad, decoderStart },
    // The CNN and XSum summarizers were saved without the row of <mask>.
    infill:
      mask < config.vocab_size
        ? (prefix, afterMask) => ({
            ids: [bos, ...prefix, mask, ...afterMask, eos],
            decoderIds: [decoderStart, bos, ...prefix],
          })
        : undefined,
  };
}
