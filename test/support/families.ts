// A tiny checkpoint of each family, and what Transformers computed on them (bench/fixtures/tiny_families.py).
import { expect } from "vitest";
import { fixture, readJson } from "./process.ts";
import { expectScores } from "./tiny.ts";

export const family = (name) => fixture("families", name);

export const DECODERS = [
  "llama3",
  "llama2",
  "smollm",
  "mistral",
  "qwen2",
  "qwen3",
  "gemma3",
  "gemma3-images",
  "phi3",
  "phi4",
];
export const ENCODER_DECODERS = ["pegasus", "mt5", "mbart25", "mbart50", "led"];

export const expectedOf = (name) => readJson(family(`${name}.json`));

export const languageModelOf = (name) => family(name === "qwen2" ? "qwen2-base" : name);

export const METHODS = ["attention", "occlusion", "input-gradient", "integrated-gradients"];

function expectProbabilities(actual, expected) {
  expect(actual).toHaveLength(expected.length);
  expect(Math.max(...expected.map((p, i) => Math.abs(Math.log(actual[i] / p))))).toBeLessThan(1e-3);
}

/** For an explanation of all decisions, with gradients at the embeddings. */
export function expectExplanation({ sourceTokens, decisions }, expected, methods = METHODS) {
  const each = (read) => decisions.map(read);
  expect(sourceTokens.map(({ token }) => token)).toEqual(expected.sourceIds);
  const isSource = sourceTokens.map(({ start }) => start !== null);
  expect([isSource.indexOf(true), isSource.lastIndexOf(true) + 1]).toEqual(expected.content);
  expect(each(({ token }) => token)).toEqual(expected.summaryIds);

  for (const [key, values] of Object.entries(expected.p))
    expectProbabilities(
      each(({ p }) => p[key]),
      values,
    );
  for (const [key, values] of Object.entries(expected.distance))
    expectScores(
      each(({ distance }) => distance[key]),
      values,
      5e-4,
    );
  for (const [i, values] of expected.sentenceP.entries())
    expectProbabilities(
      each(({ sentenceP }) => sentenceP[i]),
      values,
    );
  expectAttribution(decisions, expected.attribution, methods);
}

export function expectAttribution(decisions, expected, methods) {
  for (const method of methods) {
    for (const [step, scores] of Object.entries(expected[method])) {
      expectScores(decisions[step].attribution[method], scores);
    }
  }
}
