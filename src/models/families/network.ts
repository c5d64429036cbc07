// What an architecture provides: functions from tensors to tensors, and a few facts about its tokens.
import type { Floats } from "../../tensor/array.ts";
import type { Tensor } from "../../tensor/graph.ts";

export interface Sizes {
  width: number;
  /** The decoder's. */
  layers: number;
  heads: number;
  /** Heads of keys and values, if groups of query heads share them. */
  keyHeads?: number;
  headSize: number;
  /** Rows of the output layer, which may differ from the tokenizer's count. */
  vocabulary: number;
  /** The longest sequence that the model can take, if it has a limit. */
  positions?: number;
}

export interface KeysAndValues {
  keys: Tensor;
  values: Tensor;
}

/** What a decoder leaves to its caller, so that one definition serves scoring, generation and gradients. */
export interface DecoderContext {
  /** [batch, time]. Here and below, `batch` is 1 if all sequences are laid out alike. */
  positions: Tensor;
  /** [batch, keys]: the positions of any cached rows, then `positions`. */
  keyPositions: Tensor;
  /** [batch, 1, time, keys], added to the attention scores. */
  mask: Tensor;
  /** Takes a layer's new rows [batch, time, inner], and returns them after any cached ones. */
  extend(layer: number, rows: KeysAndValues): KeysAndValues;
}

export interface CausalContext extends DecoderContext {
  /** [time, 2, headSize]: what the network's `rotation` gives for `positions`. */
  rotation: Tensor;
  /** Is shown each layer's attention weights in turn, [batch, heads, time, keys]. */
  observe?(weights: Tensor): void;
}

/** From scaled queries [batch, time, inner] to what they read from the source, of the same shape. */
export type AttendToSource = (layer: number, queries: Tensor) => Tensor;

interface Decoder {
  sizes: Sizes;
  /** From states [..., width] to [..., vocabulary]. */
  logits(states: Tensor): Tensor;
}

export interface DecoderOnly extends Decoder {
  kind: "decoder-only";
  /** What a text begins with, for a language model. */
  startToken: number;
  /** From ids [batch, time] to [batch, time, width], without positions. */
  embed(ids: Tensor): Tensor;
  /** From embeddings to final states of the same shape. */
  decode(embeddings: Tensor, context: CausalContext): Tensor;
  /** The cosines and sines of rotary positions. They are worked out here, as a GPU's are far less exact. */
  rotation?: (positions: readonly number[]) => Floats;
}

export interface EncoderDecoder extends Decoder {
  kind: "encoder-decoder";
  tokens: {
    /** The special tokens around the encoder's input. */
    before: number[];
    after: number[];
    pad: number;
    decoderStart: number;
  };
  /** From ids [batch, source] to [batch, source, width], without positions. */
  embed(ids: Tensor): Tensor;
  /** From embeddings to states of the same shape. `mask` [batch, 1, 1, source] is added to the attention scores. */
  encode(embeddings: Tensor, mask: Tensor | undefined): Tensor;
  /** Each decoder layer's keys and values [batch, source, inner]. They are affine in the states. */
  project(states: Tensor): KeysAndValues[];
  /** From ids [batch, time] to final states [batch, time, width]. */
  decode(ids: Tensor, context: DecoderContext, attendToSource: AttendToSource): Tensor;
  /** How to ask the model, as it was pre-trained, for the token after `prefix`. Absent if it has no mask token. */
  infill?: (prefix: readonly number[], afterMask: readonly number[]) => { ids: number[]; decoderIds: number[] };
}

export type Network = DecoderOnly | EncoderDecoder;
