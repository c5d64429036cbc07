// An encoder-only model as methods see it: texts in, token states and a classifier's logits out.
import type { CanClassify } from "./capabilities.ts";
import type { EncoderOnlyRunner } from "./runtime/encoder-only-runner.ts";

export interface TextEncoder extends CanClassify {
  /** Frees this model, and any others in its pool. */
  dispose(): Promise<void>;
}

export function textEncoder(runner: EncoderOnlyRunner, maxTokens: number): TextEncoder {
  const { checkpoint, network, pool } = runner;
  const { name, revision, configDigest, tokenizer } = checkpoint;
  const { first, between, last, pairType } = network.tokens;
  return {
    name,
    revision,
    configDigest,
    precision: pool.engine.precision,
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
