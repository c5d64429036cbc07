// LED (Beltagy and others 2020): BART, whose encoder's tokens attend only within a window and to the first token.
// That one is global, as its authors set it for summaries: it attends to all tokens, with weights of its own.
import { z } from "zod";
import { type Checkpoint, configOf, size } from "../../checkpoint/checkpoint.ts";
import { floats } from "../../tensor/array.ts";
import type { Tensor } from "../../tensor/graph.ts";
import {
  add,
  broadcast,
  clip,
  concat,
  constant,
  gather,
  multiply,
  range,
  reshape,
  scalar,
  slice,
  subtract,
} from "../../tensor/ops.ts";
import { type Dim, leastOf, productOf, quotientOf, sumOf } from "../../tensor/shape.ts";
import { bartWith } from "./bart.ts";
import { BartConfig, type Traits } from "./bart-layers.ts";
import { attend, distancesBetween, HIDDEN } from "./layers.ts";
import type { EncoderDecoder, KeysAndValues } from "./network.ts";

/** Beyond any position. */
const MOST = 2 ** 30;

const Window = size.multipleOf(2);
const Config = BartConfig.safeExtend({
  attention_window: z.union([Window, z.array(Window)], "it must be an even number, or a list of them").default(512),
  max_encoder_position_embeddings: size.default(16_384),
  max_decoder_position_embeddings: size.default(1024),
}).refine((c) => !Array.isArray(c.attention_window) || c.attention_window.length === c.encoder_layers, {
  error: "attention_window must have one size for each of the encoder's layers",
});

export function led(checkpoint: Checkpoint): EncoderDecoder {
  // Configs that were made from a BART's may still have this key, which LED does not read.
  const config = { ...configOf(checkpoint, Config), scale_embedding: false };
  const { d_model: width, encoder_attention_heads: heads } = config;
  const limits = { encoder: config.max_encoder_position_embeddings, decoder: config.max_decoder_position_embeddings };
  /** How far a token sees to each side, in each layer. */
  const reaches = [config.attention_window].flat().map((window) => window / 2);

  const traits: Traits = {
    rowsAt: (positions, name, stack) => gather(checkpoint.weights.get(name, [limits[stack], width]), positions, -2),
    attendWithin(x, dense, layer, padding) {
      const project = (rows: Tensor, name: string): Tensor => dense(rows, `longformer_self_attn.${name}`);
      const queriesOf = (rows: Tensor, name: string): Tensor => multiply(project(rows, name), (width / heads) ** -0.5);
      const globally = { keys: project(x, "key_global"), values: project(x, "value_global") };
      const locally = { keys: project(x, "key"), values: project(x, "value") };
      const first = attend(queriesOf(slice(x, -2, 0, 1), "query_global"), globally, heads, padding);
      const rest = attendNearby(queriesOf(x, "query"), locally, heads, reaches[layer] ?? reaches[0], padding);
      return dense(concat([first, rest], -2), "output");
    },
  };
  const { sizes, ...network } = bartWith(checkpoint, config, traits);
  const encoderKeys = 3 * Math.max(...reaches) + 1;
  return { ...network, sizes: { ...sizes, positions: limits.encoder, summaryPositions: limits.decoder, encoderKeys } };
}

/**
 * What each token but the first reads from the first and from those within `reach`: [batch, source - 1, width].
 * Queries go in even blocks of at most `reach`, each with the one stretch of keys that holds all their windows. So the
 * work is linear in the source, and a short source is not padded to the window.
 */
function attendNearby(
  queries: Tensor,
  { keys, values }: KeysAndValues,
  heads: number,
  reach: number,
  padding: Tensor | undefined,
): Tensor {
  const [batch, source, width] = queries.shape;
  const rest = sumOf([source, -1]);
  const blocks = quotientOf(source, reach);
  const rows = quotientOf(source, blocks);
  const stretch = leastOf([rest, sumOf([rows, 2 * reach])]);

  // Positions, with a row for each block. The last block may repeat the last token, and stretches stop at the ends.
  const asked = atMost(reshape(range(1, productOf([blocks, rows])), [blocks, rows]), rest);
  const from = atMost(
    clip(subtract(slice(asked, -1, 0, 1), reach), 1, MOST),
    sumOf([source, productOf([stretch, -1])]),
  );
  const near = add(from, range(0, stretch));
  const seen = concat([broadcast(scalar(0, "int32"), [blocks, 1]), near], -1);

  const byDistance = constant(floats([HIDDEN, ...Array(2 * reach + 1).fill(0), HIDDEN]));
  const window = gather(byDistance, clip(add(distancesBetween(asked, near), reach + 1), 0, 2 * reach + 2), -1);
  const bias = concat([broadcast(scalar(0), [blocks, rows, 1]), window], -1);
  const hidden = padding && reshape(gather(padding, seen, -1), [batch, blocks, 1, seen.shape[1]]);

  const all = productOf([batch, blocks]);
  const inBlocks = (x: Tensor, at: Tensor): Tensor => reshape(gather(x, at, -2), [all, at.shape[1], width]);
  const mask = hidden ? add(bias, hidden) : broadcast(bias, [batch, ...bias.shape]);
  const read = attend(
    inBlocks(queries, asked),
    { keys: inBlocks(keys, seen), values: inBlocks(values, seen) },
    heads,
    reshape(mask, [all, 1, rows, seen.shape[1]]),
  );
  return slice(reshape(read, [batch, productOf([blocks, rows]), width]), -2, 0, rest);
}

function atMost(positions: Tensor, limit: Dim): Tensor {
  return subtract(positions, clip(subtract(positions, range(limit, 1)), 0, MOST));
}
