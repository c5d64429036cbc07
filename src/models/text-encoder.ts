// An encoder-only model as methods see it: texts in, token states and a classifier's logits out.
import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { PlacedToken, Tokenizer } from "../checkpoint/tokenizer.ts";
import type { Progress } from "../observer.ts";
import type { Floats } from "../tensor/array.ts";
import type { EncoderOnly } from "./families/encoder-layers.ts";
import { EncoderOnlyRunner } from "./runtime/encoder-only-runner.ts";
import type { Machine } from "./runtime/runner.ts";

export interface EncoderInput {
  ids: readonly number[];
  /** 0 for the first text and its special tokens, and 1 for the second. */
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

export interface TextEncoder {
  readonly name: string;
  readonly revision: string;
  readonly tokenizer: Tokenizer;
  /** The longest input, special tokens included. */
  readonly maxTokens: number;
  readonly width: number;
  readonly layers: number;
  /** The names of the head's classes, in the order of their logits. Empty if the model has no head. */
  readonly labels: readonly string[];
  /** A text or a pair, among the model's special tokens. To fit, the longer text loses its end first. */
  tokenize(text: string, pair?: string): EncodedTexts;
  /** Without logits, no layer above the highest one asked for is computed. */
  run(inputs: readonly EncoderInput[], request: EncoderRequest, progress?: Progress): Promise<EncoderOutput[]>;
  dispose(): Promise<void>;
}

export function textEncoder(
  { name, revision, tokenizer }: Checkpoint,
  network: EncoderOnly,
  machine: Machine,
  maxTokens: number,
): TextEncoder {
  const runner = new EncoderOnlyRunner(name, network, machine);
  const { first, between, last } = network.tokens;
  return {
    name,
    revision,
    tokenizer,
    maxTokens,
    width: network.sizes.width,
    layers: network.sizes.layers,
    labels: network.head?.labels ?? [],
    tokenize(text, pair) {
      const whole = (pair === undefined ? [text] : [text, pair]).map((each) => tokenizer.encode(each));
      const closings = pair === undefined ? [[last]] : [between, [last]];
      const kept = lengthsThatFit(
        whole.map(({ length }) => length),
        maxTokens - 1 - closings.flat().length,
      );
      const [ids, types] = [[first], [0]];
      const tokens = whole.map((all, type) => {
        const placed = all.slice(0, kept[type]).map((token, i) => ({ ...token, position: ids.length + i }));
        for (const id of [...placed.map(({ id }) => id), ...closings[type]]) {
          ids.push(id);
          types.push(type);
        }
        return placed;
      });
      return { ids, types, tokens, truncated: whole.map(({ length }, i) => length > kept[i]) };
    },
    run: (inputs, request, progress) => runner.run(inputs, request, progress),
    dispose: () => machine.engine.dispose(),
  };
}

/** Transformers' `longest_first`: the shorter text keeps up to half of the room, and the longer one has the rest. */
function lengthsThatFit([a, b = 0]: readonly number[], room: number): number[] {
  const shorter = Math.min(a, b, Math.floor(room / 2));
  return a > b ? [room - shorter, shorter] : [shorter, room - shorter];
}
