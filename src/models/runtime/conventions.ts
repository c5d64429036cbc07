// How each kind of network is given a source, and how long that may be.
import type { ChatTemplate } from "../../checkpoint/chat-template.ts";
import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import type { Tokenizer } from "../../checkpoint/tokenizer.ts";
import { option, UsageError } from "../../errors.ts";
import type { Layer } from "../capabilities.ts";
import type { DecoderOnly, EncoderDecoder, Network } from "../families/network.ts";
import { type Frame, frameSource, PLACEHOLDER } from "../frame.ts";
import { chatFraming } from "./chat-frame.ts";
import type { CheckpointDefaults } from "./generation-settings.ts";

/** For a model with no limit of its own: T5 was trained on 512 tokens, and its cost grows with their square. */
const USUAL_SOURCE_TOKENS = 512;
const MOST_SUMMARY_TOKENS = 1024;
/** Of a decoder-only model's positions, those that a source leaves for the summary. A tiny model leaves an eighth. */
const SUMMARY_POSITIONS = 256;

const CHAT_PROMPT = `Summarize the following text in a few sentences.\n\n${PLACEHOLDER}`;
const BASE_PROMPT = `Text:\n${PLACEHOLDER}\n\nSummary:\n`;

export interface Conventions {
  prompt: string;
  /** The decoder's tokens before a summary. */
  start: number[];
  layers: Layer[];
  fillerToken: number;
  maxSourceTokens: number;
  /** Start tokens included. */
  longestSummary: number;
  frame(source: string): Frame;
}

export interface InputOptions {
  prompt?: string;
  maxSourceTokens?: number;
}

export async function conventionsOf(
  checkpoint: Checkpoint,
  network: Network,
  defaults: CheckpointDefaults,
  options: InputOptions,
): Promise<Conventions> {
  const { name, tokenizer } = checkpoint;
  const { positions } = network.sizes;
  if (network.kind === "encoder-decoder") {
    checkPositions(name, positions, options);
    return ofEncoderDecoder(checkpoint, network, defaults, options);
  }
  const { startToken, padToken } = network;
  const [template, { endTokens }] = [await checkpoint.chatTemplate(), defaults.generation];
  return decoderConventions({ name, tokenizer, template, positions, startToken, padToken, endTokens }, options);
}

function checkPositions(name: string, positions: number | undefined, { maxSourceTokens = 0 }: InputOptions): void {
  if (maxSourceTokens <= (positions ?? Infinity)) return;
  throw new UsageError(`${name} takes at most ${positions} input tokens. Lower ${option("maxSourceTokens")}.`);
}

function ofEncoderDecoder(
  { tokenizer }: Checkpoint,
  { tokens: { before, after, pad, decoderStart, start }, sizes }: EncoderDecoder,
  { prompt, generation, decoderStart: first = decoderStart }: CheckpointDefaults,
  { maxSourceTokens: maxTokens = sizes.positions ?? USUAL_SOURCE_TOKENS }: InputOptions,
): Conventions {
  return {
    prompt,
    start: start ?? [first, generation.forcedFirstToken ?? []].flat(),
    layers: ["encoder", "embeddings"],
    fillerToken: pad,
    maxSourceTokens: maxTokens,
    longestSummary: sizes.summaryPositions ?? sizes.positions ?? MOST_SUMMARY_TOKENS,
    frame: (source) => frameSource({ tokenizer, prompt, before, after, maxTokens }, source),
  };
}

/** All that decides how a decoder-only model is given a source. */
interface Decoder extends Pick<DecoderOnly, "startToken" | "padToken" | "endTokens"> {
  name: string;
  tokenizer: Tokenizer;
  template: ChatTemplate | undefined;
  positions: number | undefined;
}

export function decoderConventions(decoder: Decoder, options: InputOptions): Conventions {
  const { name, tokenizer, template, startToken, padToken, endTokens, positions = MOST_SUMMARY_TOKENS } = decoder;
  checkPositions(name, decoder.positions, options);
  const {
    prompt = template ? CHAT_PROMPT : BASE_PROMPT,
    maxSourceTokens: maxTokens = positions - Math.min(SUMMARY_POSITIONS, Math.ceil(positions / 8)),
  } = options;
  return {
    prompt,
    start: [],
    layers: ["embeddings"],
    fillerToken: fillerOf(tokenizer, padToken, [startToken, ...endTokens]),
    maxSourceTokens: maxTokens,
    longestSummary: Math.min(positions, MOST_SUMMARY_TOKENS),
    frame: chatFraming({ tokenizer, template, prompt, maxTokens, startToken }),
  };
}

/** The padding token. Many chat models pad with a token that ends a turn or a text, and a space then stands in. */
function fillerOf(tokenizer: Tokenizer, pad: number | undefined, delimiters: readonly number[]): number {
  const pads = pad !== undefined && tokenizer.pieces[pad] !== undefined && !delimiters.includes(pad);
  return pads ? pad : tokenizer.encode(" ", true)[0].id;
}
