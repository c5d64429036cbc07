// mT5 (Xue and others 2021): T5 with gated feed-forward layers and an output layer of its own, whose input is not scaled.
import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import type { EncoderDecoder } from "./network.ts";
import { t5 } from "./t5.ts";

export function mt5(checkpoint: Checkpoint): EncoderDecoder {
  const config = { feed_forward_proj: "gated-gelu", ...checkpoint.config, scale_decoder_outputs: false };
  return t5({ ...checkpoint, config });
}
