// The tiny encoders, and what Transformers computed on them (bench/fixtures/tiny_encoders.py).
import { expect, onTestFinished } from "vitest";
import { loadEncoder } from "../../src/models/load-encoder.ts";
import { rowOf } from "../../src/tensor/array.ts";
import { fixture, readJson } from "./process.ts";
import { expectScores } from "./tiny.ts";

export const tinyEncoder = (name) => fixture("encoders", name);

export const expectedOfEncoder = (name) => readJson(tinyEncoder(`${name}.json`));

/** An encoder that is disposed when the current test ends. */
export async function openEncoder(name, options = {}) {
  const encoder = await loadEncoder(name, { threads: 1, ...options });
  onTestFinished(() => encoder.dispose());
  return encoder;
}

/** `expected` holds some rows of each layer's states. */
export function expectEncoding({ states, logits }, expected, share = 1e-4) {
  expect(states).toHaveLength(expected.states.length);
  for (const [i, layer] of states.entries()) {
    expectScores(
      expected.rows.flatMap((row) => [...rowOf(layer, row)]),
      expected.states[i],
      share,
    );
  }
  expect(logits).toHaveLength(expected.logits.length);
  if (logits.length > 0) expectScores(logits, expected.logits, share);
}
