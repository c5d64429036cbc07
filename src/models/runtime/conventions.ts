// How each kind of network is given a source, and how long that may be.
import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import type { Tokenizer } from "../../checkpoint/tokenizer.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import type { CanFrame, Layer } from "../capabilities.ts";
import type { Network } from "../families/network.ts";
import { frameSource, type InputOptions, PLACEHOLDER } from "../frame.ts";
import { type ChatModel, chatFraming } from "./chat-frame.ts";
import type { CheckpointDefaults } from "./generation-settings.ts";

/** For a model with no limit of its own: T5 was trained on 512 tokens, and its cost grows with their square. */
const USUAL_SOURCE_TOKENS = 512;
const MOST_SUMMARY_TOKENS = 1024;
/** Of a decoder-only model's positions, those that a source leaves for the summary. A tiny model leaves an eighth. */
const SUMMARY_POSITIONS = 256;

const CHAT_PROMPT = `Summarize the following text in a few sentences.\n\n${PLACEHOLDER}`;
const BASE_PROMPT = `Text:\n${PLACEHOLDER}\n\nSummary:\n`;

export interface Conventions extends CanFrame {
  /** The decoder's tokens before a summary. */
  start: number[];
  layers: Layer[];
  /** Start tokens included. */
  longestSummary: number;
}

export async function conventionsOf(
  checkpoint: Checkpoint,
  network: Network,
  { prompt, generation, decoderStart }: CheckpointDefaults,
  options: InputOptions,
): Promise<Conventions> {
  const { name, tokenizer } = checkpoint;
  const { positions, summaryPositions } = network.sizes;
  if (network.kind === "decoder-only") {
    const [template, { endTokens }] = [await checkpoint.chatTemplate(), generation];
    return chatConventions({ ...network, name, tokenizer, template, positions, endTokens }, options);
  }
  checkPositions(name, positions, options);
  const { tokens } = network;
  const { maxSourceTokens: maxTokens = positions ?? USUAL_SOURCE_TOKENS } = options;
  return {
    prompt,
    start: tokens.start ?? [decoderStart ?? tokens.decoderStart, generation.forcedFirstToken ?? []].flat(),
    layers: ["encoder", "embeddings"],
    fillerToken: tokens.pad,
    maxSourceTokens: maxTokens,
    longestSummary: summaryPositions ?? positions ?? MOST_SUMMARY_TOKENS,
    frame: (source) => frameSource({ ...tokens, tokenizer, prompt, maxTokens }, source),
  };
}

export function chatConventions(model: ChatModel, options: InputOptions): Conventions {
  const { name, tokenizer, template, startToken, padToken, endTokens, positions = MOST_SUMMARY_TOKENS } = model;
  checkPositions(name, model.positions, options);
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
    frame: chatFraming(model, prompt, maxTokens),
  };
}

function checkPositions(name: string, positions: number | undefined, { maxSourceTokens = 0 }: InputOptions): void {
  if (maxSourceTokens <= (positions ?? Infinity)) return;
  throw new UsageError(`${name} takes at most ${positions} input tokens. Lower ${option("maxSourceTokens")}.`);
}

/** For a model that reads the input and the summary as one sequence. */
export function checkLength(name: string, length: number, positions = Infinity): void {
  if (length <= positions) return;
  const advice = `Lower ${option("maxSourceTokens")}.`;
  throw new SumscopeError(`The input and the summary have ${length} tokens, and ${name} takes ${positions}. ${advice}`);
}

/** The padding token. Many chat models pad with a token that ends a turn or a text, and a space then stands in. */
function fillerOf(tokenizer: Tokenizer, pad: number | undefined, delimiters: readonly number[]): number {
  const pads = pad !== undefined && tokenizer.pieces[pad] !== undefined && !delimiters.includes(pad);
  return pads ? pad : tokenizer.encode(" ", true)[0].id;
}
