// What a loaded model can do, in small parts, so that a function asks only for those that it uses.
// Each hides the architecture, with its prompts, special tokens and decoder start.
import type { PlacedToken, Tokenizer } from "../checkpoint/tokenizer.ts";
import type { Progress } from "../observer.ts";
import type { Floats } from "../tensor/array.ts";
import type { Precision } from "../tensor/devices.ts";
import type { Languages } from "./families/network.ts";
import type { Frame, ModelInput } from "./frame.ts";

export interface Model {
  /** The Hub id or folder. */
  readonly name: string;
  /** The commit on the Hub, or a fingerprint of a folder's weights. */
  readonly revision: string;
  /** Of a folder's configuration and tokenizer. On the Hub, the commit covers them. */
  readonly configDigest?: string;
  /** Of the products with its weights. */
  readonly precision?: Precision;
  /** @internal */
  readonly tokenizer: Tokenizer;
}

export interface CanFrame {
  /** @internal */
  readonly prompt: string;
  /** @internal */
  readonly maxSourceTokens: number;
  /** @internal Those that it is told in place of its checkpoint's own. */
  readonly languages?: Languages;
  /** @internal Stands in for source tokens in baselines and perturbations. */
  readonly fillerToken: number;
  /** @internal */
  frame(source: string): Frame;
}

export interface CanScore extends Model {
  /** @internal The length of a distribution. */
  readonly vocabularySize: number;
  /** @internal */
  readonly maxSummaryTokens: number;
  /** @internal The token's log-probability at each step of each query. */
  logProbs(queries: readonly Query[], progress?: Progress): Promise<number[][]>;
  /** @internal Calls `use` with the whole vocabulary's log-probabilities at `queries[query].steps[place]`. */
  distributions(
    queries: readonly Query[],
    use: (logProbs: Float32Array, query: number, place: number) => void,
    progress?: Progress,
  ): Promise<unknown>;
}

export interface CanAttend {
  /** @internal At each step, the last layer's attention to each input token, averaged over heads. */
  attention(query: Query): Promise<Float32Array[]>;
}

export interface CanDifferentiate {
  /** @internal The first is the default. */
  readonly layers: readonly Layer[];
  /**
   * @internal
   * Puts a gate on each input token, which moves its vector at the layer from the baseline's (0) to its own (1).
   * Returns each objective's gradient by the gates, summed over the path.
   */
  gateGradients(request: GateRequest, progress?: Progress): Promise<Float32Array[]>;
  /** @internal Fails, before any work is done, if gradients cannot be taken at a layer or would not fit in memory. */
  expectGradients?(layer: Layer): void;
}

export interface CanEmbed {
  /** @internal The length of a state. */
  readonly width: number;
  /** @internal The decoder's final state at each step of each query. */
  states(queries: readonly Query[]): Promise<Float32Array[][]>;
  /** @internal The tokens' input embeddings: [tokens, width]. */
  embeddings(ids: readonly number[]): Promise<Floats>;
}

export interface CanEstimate {
  /** @internal The floating-point operations in the matrix products of some work. */
  operationsOf(work: Work): number;
  /** @internal The operations a second that this machine reaches in a bare matrix product. */
  peakRate(): Promise<number>;
}

export interface CanEncode extends Model {
  /** @internal The longest input, special tokens included. */
  readonly maxTokens: number;
  /** @internal The length of a state. */
  readonly width: number;
  /** @internal */
  readonly layers: number;
  /** @internal A text or a pair, among the model's special tokens. To fit, the longer text loses its end first. */
  tokenize(text: string, pair?: string): EncodedTexts;
  /** @internal Without logits, no layer above the highest one asked for is computed. */
  run(inputs: readonly EncoderInput[], request: EncoderRequest, progress?: Progress): Promise<EncoderOutput[]>;
}

export interface CanClassify extends CanEncode {
  /** @internal The names of the head's classes, in the order of their logits. Empty if the model has no head. */
  readonly labels: readonly string[];
}

/** Where gradients are taken: at the encoder's output, or at the input's embeddings. */
export type Layer = "encoder" | "embeddings";

/** Some steps of a summary, under one input. Step t is the choice of `summary[t]`. */
export interface Query {
  input: ModelInput;
  summary: readonly number[];
  steps: readonly number[];
  /** The token to score at each step, if not the summary's own. */
  tokens?: readonly number[];
}

export function tokensAskedIn({ summary, steps, tokens }: Query): readonly number[] {
  return tokens ?? steps.map((step) => summary[step]);
}

/** A sum of log-probabilities: `weight * log p(token)` at a step of the summary, for each term. */
export type Objective = readonly { step: number; token: number; weight: number }[];

/** A point on the line from the baseline (0) to the input (1), and its weight in a sum. */
export interface PathPoint {
  at: number;
  weight: number;
}

/** Rows of forward work, in passes over sources of one length. A backward row counts as a forward one. */
export interface Work {
  sourceLength: number;
  sourceRows: number;
  /** Of those, the rows before a perturbed token, which a causal model does not compute again. */
  repeatedRows?: number;
  summaryRows: number;
  /** Rows through the output layer. */
  scoredRows: number;
}

export interface GateRequest {
  ids: readonly number[];
  /** Ids of the same length. Without them, the baseline is zero at the layer. */
  baseline?: readonly number[];
  summary: readonly number[];
  objectives: readonly Objective[];
  layer: Layer;
  path: readonly PathPoint[];
}

export interface EncoderInput {
  ids: readonly number[];
  /** Tells a pair's second text from its first, in the families that do. */
  types: readonly number[];
}

/** A token's `start` and `end` index its own text, and `position` is its place in the input. */
export interface InputToken extends PlacedToken {
  position: number;
}

export interface EncodedTexts extends EncoderInput {
  /** The tokens of each text, without the special ones. */
  tokens: InputToken[][];
  /** For each text, whether it lost its end to the model's limit. */
  truncated: boolean[];
}

export interface EncoderRequest {
  /** As Transformers numbers its hidden states: 0 is the embeddings, and `layers` the last. */
  layers?: readonly number[];
  logits?: boolean;
}

export interface EncoderOutput {
  /** [input's length, width] for each layer, in the order asked for. */
  states: Floats[];
  /** One for each label, or none if they were not asked for. */
  logits: number[];
}

/** UAM's second head, which predicts a source token at each step. */
export interface SourcePredictor {
  /**
   * Whether the summary's steps are followed by `<eos>` and by null steps that the model learned. If not, one row
   * follows, which stands for all null steps.
   */
  learnedNulls: boolean;
  /** At each step, the probability of the token at each position of the source. */
  predict(frame: Frame, summary: readonly number[]): Promise<Float32Array[]>;
}

/** Beginnings of one text, in a language model's own ids. */
export interface Prefixes {
  tokens: readonly number[];
  lengths: readonly number[];
  /** For a model that fills in a mask: tokens to put after the mask, and in place of an empty prefix. */
  afterMask?: readonly number[];
  whenEmpty?: readonly number[];
}

/** A pre-trained model, asked what comes next in a summary whose source it never sees. */
export interface LanguageModel extends Model {
  readonly vocabularySize: number;
  /** Calls `use` with the next token's log-probabilities after each prefix, in no set order. */
  continuations(
    prefixes: Prefixes,
    use: (logProbs: Float32Array, prefix: number) => void,
    progress?: Progress,
  ): Promise<unknown>;
}
