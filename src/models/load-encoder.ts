import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import { option, UsageError } from "../errors.ts";
import type { Observer } from "../observer.ts";
import { encoderFor } from "./families/architectures.ts";
import type { EncoderOnly } from "./families/encoder-layers.ts";
import { checkCounts, ModelPool, type PoolOptions } from "./pool.ts";
import { bytesOfEncoder, EncoderOnlyRunner } from "./runtime/encoder-only-runner.ts";
import { type TextEncoder, textEncoder } from "./text-encoder.ts";

/** A pair's special tokens, and one token of each text. */
const FEWEST_TOKENS = 6;

export interface EncoderOptions extends Observer {
  /** The longest input, special tokens included. By default, and at most, the model's limit. */
  maxSourceTokens?: number;
}

/** Loads an encoder-only model from a Hub id or a folder, in a pool of its own. */
export async function loadEncoder(name: string, options: EncoderOptions & PoolOptions = {}): Promise<TextEncoder> {
  return encoderIn(await ModelPool.open(options), name, options);
}

/** A pool loads each encoder once, however many ask for it. */
export async function encoderIn(pool: ModelPool, name: string, options: EncoderOptions = {}): Promise<TextEncoder> {
  const { maxSourceTokens } = options;
  checkCounts({ maxSourceTokens });
  if (maxSourceTokens !== undefined && maxSourceTokens < FEWEST_TOKENS) {
    throw new UsageError(`${option("maxSourceTokens")} leaves no room for text. Raise it to ${FEWEST_TOKENS} or more.`);
  }
  const { runner, limit } = await pool.share(`encoder ${name}`, async () => {
    const checkpoint = await pool.load(name, options, {
      config: ({ model_type }) => encoderFor(name, model_type),
      bytes: (outline) => bytesOfEncoder(networkOf(outline)),
    });
    const network = networkOf(checkpoint);
    const limit = Math.min(network.sizes.positions, (await checkpoint.maxLength()) ?? Infinity);
    return { runner: new EncoderOnlyRunner(checkpoint, network, pool), limit };
  });
  return textEncoder(runner, Math.min(limit, maxSourceTokens ?? Infinity));
}

function networkOf(checkpoint: Checkpoint): EncoderOnly {
  return encoderFor(checkpoint.name, checkpoint.config.model_type)(checkpoint);
}
