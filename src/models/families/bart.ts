// BART and DistilBART (Lewis and others 2020): learned positions, and a norm after each residual sum.
import { type Checkpoint, configOf } from "../../checkpoint/checkpoint.ts";
import { BartConfig, bartLayers, type Traits } from "./bart-layers.ts";
import type { EncoderDecoder } from "./network.ts";

export function bart(checkpoint: Checkpoint): EncoderDecoder {
  return bartWith(checkpoint, configOf(checkpoint, BartConfig), {});
}

/** With BART's special tokens. */
export function bartWith(checkpoint: Checkpoint, config: BartConfig, traits: Traits): EncoderDecoder {
  const { bos_token_id: bos = 0, pad_token_id: pad = 1, eos_token_id: eos = 2 } = config;
  const decoderStart = config.decoder_start_token_id ?? eos;
  return {
    ...bartLayers(checkpoint, config, traits),
    tokens: { before: [bos], after: [eos], pad, decoderStart, mask: checkpoint.tokenizer.idOf("<mask>") },
    infill: (prefix, mask, afterMask) => ({
      ids: [bos, ...prefix, mask, ...afterMask, eos],
      decoderIds: [decoderStart, bos, ...prefix],
    }),
  };
}
