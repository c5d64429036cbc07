// What an architecture provides: functions from tensors to tensors, and a few facts about its tokens.
import type { Tensor } from "../../tensor/graph.ts";
import type { Ids } from "../frame.ts";
import type { Rotary } from "./rotary.ts";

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
  /** The decoder's own limit, if it has another. */
  summaryPositions?: number;
  /** The most keys that a row of the encoder is scored against, if not the whole source's. */
  encoderKeys?: number;
}

export interface Languages {
  /** For mBART: a code such as `de_DE`, or `de`. By default the checkpoint's, or else the summary's if that is given. */
  sourceLanguage?: string;
  /** The same for the summary. By default the checkpoint's, or else the source's if that is given. */
  summaryLanguage?: string;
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
  /** What `rotationOf` gives for `positions`. */
  rotation: Tensor;
  /** Is shown each layer's attention weights in turn, [batch, heads, time, keys]. */
  observe?(weights: Tensor): void;
}

/** From scaled queries [batch, time, inner] to what they read from the source, of the same shape. */
export type AttendToSource = (layer: number, queries: Tensor) => Tensor;

interface Decoder {
  sizes: Sizes;
  /** Of a model that is told them: the codes that it is told, and those that its own files name. */
  languages?: { chosen: Required<Languages>; own: Languages };
  /** From states [..., width] to [..., vocabulary]. */
  logits(states: Tensor): Tensor;
}

export interface DecoderOnly extends Decoder {
  kind: "decoder-only";
  /** What a text begins with, for a language model. */
  startToken: number;
  /** Where its generation settings name none. */
  endTokens: number[];
  padToken?: number;
  /** From ids [batch, time] to [batch, time, width], without positions. */
  embed(ids: Tensor): Tensor;
  /** From embeddings to final states of the same shape. */
  decode(embeddings: Tensor, context: CausalContext): Tensor;
  rotaries: Rotary[];
  /** Under LongRoPE, the most tokens that a sequence has before it counts as long. */
  longAfter?: number;
}

export interface EncoderDecoder extends Decoder {
  kind: "encoder-decoder";
  tokens: {
    /** The special tokens around the encoder's input. */
    before: number[];
    after: number[];
    pad: number;
    decoderStart: number;
    /** If its tokenizer has one. */
    mask: number | undefined;
    /** The decoder's tokens before a summary, if the family settles them and not the generation settings. */
    start?: number[];
  };
  /** From ids [batch, source] to [batch, source, width], without positions. */
  embed(ids: Tensor): Tensor;
  /** From embeddings to states of the same shape. `mask` [batch, 1, 1, source] is added to the attention scores. */
  encode(embeddings: Tensor, mask: Tensor | undefined): Tensor;
  /** Each decoder layer's keys and values [batch, source, inner]. They are affine in the states. */
  project(states: Tensor): KeysAndValues[];
  /** From ids [batch, time] to final states [batch, time, width]. */
  decode(ids: Tensor, context: DecoderContext, attendToSource: AttendToSource): Tensor;
  /** How to ask the model, as it was pre-trained, for the token after `prefix`. */
  infill(prefix: Ids, mask: number, afterMask: Ids): { ids: number[]; decoderIds: number[] };
}

export type Network = DecoderOnly | EncoderDecoder;

/**
 * Under LongRoPE, a sequence beyond some length has other rotary angles at every position, so it shares no work with a
 * shorter one. A decision goes by the count of tokens before it, whatever follows. So a summary that crosses that
 * length is computed twice, and each of its rows is taken from the one or the other.
 */
export function isLong(network: Network, length: number): boolean {
  return network.kind === "decoder-only" && length > (network.longAfter ?? Infinity);
}
