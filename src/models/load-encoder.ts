// An encoder-only model as methods see it: texts in, token states and a classifier's logits out.
import type { Observer } from "../observer.ts";
import type { CanClassify } from "./capabilities.ts";
import { ENCODER, familyOf, networkOf } from "./families/architectures.ts";
import { ModelPool, modelOf, type PoolOptions } from "./pool.ts";
import { bytesOfEncoder, encoderOnlyRunner } from "./runtime/encoder-only-runner.ts";

export interface TextEncoder extends CanClassify {
  /** Frees this model, and any others in its pool. */
  dispose(): Promise<void>;
}

/** Loads an encoder-only model from a Hub id or a folder, in a pool of its own. */
export async function loadEncoder(name: string, options: Observer & PoolOptions = {}): Promise<TextEncoder> {
  return encoderIn(await ModelPool.open(options), name, options);
}

/** A pool loads each encoder once, however many ask for it. */
export function encoderIn(pool: ModelPool, name: string, observer: Observer = {}): Promise<TextEncoder> {
  return pool.share(`encoder ${name}`, () => textEncoder(pool, name, observer));
}

async function textEncoder(pool: ModelPool, name: string, observer: Observer): Promise<TextEncoder> {
  const checkpoint = await pool.load(name, observer, {
    config: ({ model_type }) => familyOf(name, model_type, ENCODER),
    bytes: (outline) => bytesOfEncoder(networkOf(outline, ENCODER)),
  });
  const network = networkOf(checkpoint, ENCODER);
  const maxTokens = Math.min(network.sizes.positions, checkpoint.tokenizer.definition.maxLength ?? Infinity);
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
      const kept = lengthsThatFit(whole[0].length, whole[1]?.length ?? 0, maxTokens - 1 - closings.flat().length);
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
    run: encoderOnlyRunner(name, network, pool),
    dispose: pool.dispose,
  };
}

/** Transformers' `longest_first`: the shorter text keeps up to half of the room, and the longer one has the rest. */
function lengthsThatFit(a: number, b: number, room: number): number[] {
  const shorter = Math.min(a, b, Math.floor(room / 2));
  return a > b ? [room - shorter, shorter] : [shorter, room - shorter];
}
