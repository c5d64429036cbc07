// An encoder-only model as methods see it: texts in, token states and a classifier's logits out.
import { option, UsageError } from "../errors.ts";
import type { Observer } from "../observer.ts";
import type { CanClassify } from "./capabilities.ts";
import { ENCODER, familyOf, networkOf } from "./families/architectures.ts";
import { checkCounts, ModelPool, modelOf, type PoolOptions } from "./pool.ts";
import { bytesOfEncoder, EncoderOnlyRunner } from "./runtime/encoder-only-runner.ts";

/** A pair's special tokens, and one token of each text. */
const FEWEST_TOKENS = 6;

export interface TextEncoder extends CanClassify {
  /** Frees this model, and any others in its pool. */
  dispose(): Promise<void>;
}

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
  const runner = await pool.share(`encoder ${name}`, async () => {
    const checkpoint = await pool.load(name, options, {
      config: ({ model_type }) => familyOf(name, model_type, ENCODER),
      bytes: (outline) => bytesOfEncoder(networkOf(outline, ENCODER)),
    });
    return new EncoderOnlyRunner(checkpoint, networkOf(checkpoint, ENCODER), pool);
  });
  return textEncoder(runner, maxSourceTokens);
}

function textEncoder(runner: EncoderOnlyRunner, limit = Infinity): TextEncoder {
  const { checkpoint, network, pool } = runner;
  const maxTokens = Math.min(limit, network.sizes.positions, checkpoint.tokenizer.definition.maxLength ?? Infinity);
  const { first, between, last, pairType } = network.tokens;
  return {
    ...modelOf(checkpoint, pool),
    maxTokens,
    width: network.sizes.width,
    layers: network.sizes.layers,
    labels: network.head?.labels ?? [],
    tokenize(text, pair) {
      const whole = (pair === undefined ? [text] : [text, pair]).map((each) => checkpoint.tokenizer.encode(each));
      const closings = pair === undefined ? [[last]] : [between, [last]];
      const kept = lengthsThatFit(
        whole.map(({ length }) => length),
        maxTokens - 1 - closings.flat().length,
      );
      const [ids, types] = [[first], [0]];
      const tokens = whole.map((all, which) => {
        const placed = all.slice(0, kept[which]).map((token, i) => ({ ...token, position: ids.length + i }));
        for (const id of [...placed.map(({ id }) => id), ...closings[which]]) {
          ids.push(id);
          types.push(which * pairType);
        }
        return placed;
      });
      return { ids, types, tokens, truncated: whole.map(({ length }, i) => length > kept[i]) };
    },
    run: (inputs, request, progress) => runner.run(inputs, request, progress),
    dispose: pool.dispose,
  };
}

/** Transformers' `longest_first`: the shorter text keeps up to half of the room, and the longer one has the rest. */
function lengthsThatFit([a, b = 0]: readonly number[], room: number): number[] {
  const shorter = Math.min(a, b, Math.floor(room / 2));
  return a > b ? [room - shorter, shorter] : [shorter, room - shorter];
}
