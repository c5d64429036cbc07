// BERT (Devlin and others 2019), and those that keep its mathematics under other names: RoBERTa, XLM-R and DistilBERT.
import { z } from "zod";
import { type Checkpoint, configOf } from "../../checkpoint/checkpoint.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { multiply, relu, tanh } from "../../tensor/ops.ts";
import { BERT_BLOCK, EncoderConfig, type EncoderLayers, type EncoderOnly, encoderLayers } from "./encoder-layers.ts";
import { ActivationName, attend } from "./layers.ts";

const Config = EncoderConfig.extend({
  position_embedding_type: z.literal("absolute", "only absolute positions are supported").nullish(),
  is_decoder: z.literal(false, "a decoder is not an encoder").optional(),
  pad_token_id: z.int().nonnegative().nullish(),
});

const { shape } = EncoderConfig;
const DistilConfig = EncoderConfig.pick({
  vocab_size: true,
  max_position_embeddings: true,
  architectures: true,
  id2label: true,
}).extend({
  dim: shape.hidden_size,
  hidden_dim: shape.intermediate_size,
  n_heads: shape.num_attention_heads,
  n_layers: shape.num_hidden_layers,
  activation: ActivationName.default("gelu"),
});

const BERT_NAMES = {
  ...BERT_BLOCK,
  layers: "encoder.layer",
  /** Of queries, keys and values. */
  projections: ["attention.self.query", "attention.self.key", "attention.self.value"],
};

const DISTIL_NAMES = {
  layers: "layer",
  projections: ["attention.q_lin", "attention.k_lin", "attention.v_lin"],
  merge: "attention.out_lin",
  firstNorm: "sa_layer_norm",
  widen: "ffn.lin1",
  narrow: "ffn.lin2",
  secondNorm: "output_layer_norm",
};

export function bert(checkpoint: Checkpoint): EncoderOnly {
  const layers = encoderLayers(checkpoint, configOf(checkpoint, Config));
  return { ...assemble(layers, BERT_NAMES, 0), head: layers.head("pooler.dense", tanh, "classifier") };
}

export function roberta(checkpoint: Checkpoint): EncoderOnly {
  const config = configOf(checkpoint, Config);
  const layers = encoderLayers(checkpoint, config);
  // As in fairseq, positions count on from the id of the padding token.
  const firstPosition = (config.pad_token_id ?? 1) + 1;
  const head = layers.head("classifier.dense", tanh, "classifier.out_proj");
  return { ...assemble(layers, BERT_NAMES, firstPosition), head };
}

export function distilbert(checkpoint: Checkpoint): EncoderOnly {
  const config = configOf(checkpoint, DistilConfig);
  const layers = encoderLayers(checkpoint, {
    ...config,
    hidden_size: config.dim,
    intermediate_size: config.hidden_dim,
    num_attention_heads: config.n_heads,
    num_hidden_layers: config.n_layers,
    hidden_act: config.activation,
    type_vocab_size: 0,
    layer_norm_eps: 1e-12,
  });
  return { ...assemble(layers, DISTIL_NAMES, 0), head: layers.head("pre_classifier", relu, "classifier") };
}

function assemble(layers: EncoderLayers, names: typeof BERT_NAMES, firstPosition: number): EncoderOnly {
  const { sizes, tokens, dense, embed, afterAttention } = layers;

  function block(x: Tensor, at: string, padding: Tensor): Tensor {
    const [queries, keys, values] = names.projections.map((projection) => dense(x, `${at}.${projection}`));
    const scaled = multiply(queries, (sizes.width / sizes.heads) ** -0.5);
    return afterAttention(x, attend(scaled, { keys, values }, sizes.heads, padding), at, names);
  }

  return {
    sizes: { ...sizes, positions: sizes.positions - firstPosition },
    tokens,
    embed: (ids, types) => embed(ids, types, firstPosition),
    layers:
      ({ padding }) =>
      (layer, x) =>
        block(x, `${names.layers}.${layer}`, padding),
  };
}
