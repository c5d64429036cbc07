// DeBERTa-v3 (He and others 2021): BERT's block, in which a score also has a term for the query and the key's relative
// position, and one for the key and the query's.
import { z } from "zod";
import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import { checked } from "../../checkpoint/json.ts";
import { integers } from "../../tensor/array.ts";
import type { Tensor } from "../../tensor/graph.ts";
import {
  add,
  broadcast,
  concat,
  constant,
  gather,
  matmul,
  multiply,
  range,
  reshape,
  slice,
  subtract,
  swapAxes,
  takeAlong,
} from "../../tensor/ops.ts";
import { BERT_BLOCK, EncoderConfig, type EncoderOnly, encoderLayers } from "./encoder-layers.ts";
import { ACTIVATIONS, ActivationName, attendByHead, layerNumbers, mergeHeads, splitHeads } from "./layers.ts";

const Config = EncoderConfig.extend({
  type_vocab_size: z.int().nonnegative().default(0),
  layer_norm_eps: z.number().default(1e-7),
  relative_attention: z.literal(true, "only DeBERTa with relative attention is supported"),
  pos_att_type: z
    .union([z.string().transform((terms) => terms.split("|")), z.array(z.string())])
    .refine((terms) => /c2p/i.test(`${terms}`) && /p2c/i.test(`${terms}`), "it must have both c2p and p2c"),
  conv_kernel_size: z.literal(0, "the convolution of DeBERTa-v2 is not supported; use a DeBERTa-v3").optional(),
  max_relative_positions: z.int().default(-1),
  position_buckets: z.int().default(-1),
  position_biased_input: z.boolean().default(true),
  share_att_key: z.boolean().default(false),
  norm_rel_ebd: z.string().default("none"),
  pooler_hidden_act: ActivationName.default("gelu"),
});

export function deberta(checkpoint: Checkpoint): EncoderOnly {
  const { name, weights } = checkpoint;
  const config = checked(Config, checkpoint.config, `config.json of ${name}`);
  const { sizes, tokens, dense, norm, embed, afterAttention, head } = encoderLayers(checkpoint, config);
  const { width, heads, positions } = sizes;
  const reach = config.max_relative_positions > 0 ? config.max_relative_positions : positions;
  const span = config.position_buckets > 0 ? config.position_buckets : reach;
  const headSize = width / heads;
  // A few heads at a time keep their scores in the processor's cache. Single ones would make a graph that loads slowly.
  const together = [3, 2].find((count) => heads % count === 0) ?? 1;
  const scale = (3 * headSize) ** -0.5;

  /** The row of the table of positions, for a query's position minus a key's. */
  function bucketOf(distance: number): number {
    const bucket = config.position_buckets > 0 ? logBucket(distance, span, reach) : distance;
    return Math.min(2 * span - 1, Math.max(0, bucket + span));
  }

  /** [1, 2 * span, width]. It depends on no input, so the runtime works it out once, as it loads. */
  function projectedPositions(at: string): Tensor {
    const table = weights.get("encoder.rel_embeddings.weight", [2 * span, width]);
    const normed = config.norm_rel_ebd.includes("layer_norm") ? norm(table, "encoder.LayerNorm") : table;
    return reshape(dense(normed, at), [1, 2 * span, width]);
  }

  return {
    sizes,
    tokens,
    embed: (ids, types) => embed(ids, types, config.position_biased_input ? 0 : undefined),
    head: head("pooler.dense", ACTIVATIONS[config.pooler_hidden_act], "classifier"),

    bucketsFor(length) {
      const lowest = bucketOf(1 - length);
      return layerNumbers(bucketOf(length - 1) - lowest + 1).map((i) => lowest + i);
    },

    layers({ padding, buckets }) {
      const [batch, , , time] = padding.shape;
      const byDistance = constant(integers(layerNumbers(2 * positions).map((i) => bucketOf(i - positions))));
      const distances = subtract(reshape(range(positions, time), [time, 1]), range(0, time));
      /** For each query and key, the place of their bucket in `buckets`. */
      const places = broadcast(subtract(gather(byDistance, distances, -1), slice(buckets, -1, 0, 1)), [
        batch,
        together,
        time,
        time,
      ]);
      // Picking along rows and transposing is quicker than picking down columns.
      const placesByKey = swapAxes(places, -2, -1);

      return (layer, x) => {
        const at = `encoder.layer.${layer}.attention.self`;
        const relative = (role: string): Tensor =>
          projectedPositions(`${at}.${config.share_att_key ? "" : "pos_"}${role}_proj`);
        const queries = multiply(dense(x, `${at}.query_proj`), scale);
        const [keys, values] = ["key", "value"].map((role) => dense(x, `${at}.${role}_proj`));
        const [positionKeys, positionQueries] = [relative("key"), multiply(relative("query"), scale)];
        const read = layerNumbers(heads / together).map((group) => {
          const size = together * headSize;
          const own = (all: Tensor): Tensor => splitHeads(slice(all, -1, group * size, size), together);
          const byPosition = (content: Tensor, table: Tensor, indices: Tensor): Tensor =>
            takeAlong(matmul(own(content), gather(own(table), buckets, -2), { transposeB: true }), indices, -1);
          const byKey = swapAxes(byPosition(keys, positionQueries, placesByKey), -2, -1);
          const bias = add(add(byPosition(queries, positionKeys, places), byKey), padding);
          return mergeHeads(attendByHead(own(queries), { keys: own(keys), values: own(values) }, bias));
        });
        return afterAttention(x, concat(read, -1), `encoder.layer.${layer}`, BERT_BLOCK);
      };
    },
  };
}

/** Near distances get a bucket each, and far ones share them. The arithmetic is in 32 bits, as PyTorch's is. */
function logBucket(distance: number, buckets: number, reach: number): number {
  const exact = Math.floor(buckets / 2);
  if (Math.abs(distance) <= exact) return distance;
  const { fround, log } = Math;
  const share = fround(fround(log(fround(Math.abs(distance) / exact))) / fround(log(fround((reach - 1) / exact))));
  return Math.sign(distance) * (Math.ceil(fround(share * (exact - 1))) + exact);
}
