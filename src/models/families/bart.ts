// BART and DistilBART (Lewis and others 2020): learned positions, and a norm after each residual sum.
import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import { type BartConfig, bartLayers } from "./bart-layers.ts";
import type { EncoderDecoder } from "./network.ts";

export const POSITION_OFFSET = 2;

export function bart(checkpoint: Checkpoint): EncoderDecoder {
  const { config, learnedPositions, assemble } = bartLayers(checkpoint);
  const enter = learnedPositions(() => config.max_position_embeddings, POSITION_OFFSET);
  return { ...assemble({ normsFirst: false, enter, leave: (states) => states }), ...bartTokens(checkpoint, config) };
}

export function bartTokens({ tokenizer }: Checkpoint, config: BartConfig): Pick<EncoderDecoder, "tokens" | "infill"> {
  const { bos_token_id: bos = 0, pad_token_id: pad = 1, eos_token_id: eos = 2 } = config;
  const decoderStart = config.decoder_start_token_id ?? eos;
  const mask = tokenizer.idOf("<mask>") ?? Infinity;
  return {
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
