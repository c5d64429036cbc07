// The built CLI on tiny random checkpoints, against Transformers (bench/fixtures/tiny_checkpoints.py).
import { describe, expect, test } from "vitest";
import { parseLines, readLines, sumscope } from "../support/process.ts";
import { expectScores, tiny } from "../support/tiny.ts";

const PAIRS = ["bart-summarizer+bart-pretrained", "bart-summarizer+gpt2", "t5-summarizer+t5-pretrained"];

const expectProbability = (actual, expected) =>
  expect(Math.abs(actual - expected)).toBeLessThanOrEqual(2e-3 * expected);

describe.each(PAIRS)("%s", (pair) => {
  const expected = readLines(tiny(`${pair}.jsonl`));

  async function explain(...flags) {
    const [model, lm] = pair.split("+").map(tiny);
    const { status, stdout, stderr } = await sumscope([
      "explain",
      tiny("documents.jsonl"),
      "--model",
      model,
      "--lm",
      lm,
      "--json",
      "--threads",
      "1",
      ...flags,
    ]);
    expect(status, stderr).toBe(0);
    const records = parseLines(stdout);
    expect(records.map(({ sourceTokens }) => sourceTokens.map(({ token }) => token))).toEqual(
      expected.map(({ sourceIds }) => sourceIds),
    );
    return records;
  }

  /** Each decision beside the expected one. */
  async function decisions(...flags) {
    const actual = (await explain("--all-decisions", ...flags)).flatMap((record) => record.decisions);
    const wanted = expected.flatMap((record) => record.decisions);
    expect(actual.map(({ token }) => token)).toEqual(wanted.map(({ token }) => token));
    return actual.map((decision, i) => [decision, wanted[i]]);
  }

  test("generation", async () => {
    const tokens = (await explain("--generate")).map((record) => record.decisions.map(({ token }) => token));
    expect(tokens).toEqual(expected.map(({ generatedIds }) => generatedIds));
  });

  test("modes, probes and the default attributions", async () => {
    for (const [actual, wanted] of await decisions()) {
      for (const [key, p] of Object.entries(wanted.p)) expectProbability(actual.p[key], p);
      for (const [key, distance] of Object.entries(wanted.distance))
        expect(Math.abs(actual.distance[key] - distance)).toBeLessThan(1e-3);
      expect(actual.mode).toBe(wanted.mode);
      for (const [i, p] of wanted.sentenceP.entries()) expectProbability(actual.sentenceP[i], p);
      for (const method of ["attention", "input-gradient"])
        expectScores(actual.attribution[method], wanted.attribution[method]);
    }
  });

  test("occlusion and integrated gradients", async () => {
    for (const [{ attribution }, wanted] of await decisions(
      "--method",
      "occlusion,integrated-gradients",
      "--steps",
      "64",
    )) {
      for (const method of ["occlusion", "integrated-gradients"])
        expectScores(attribution[method], wanted.attribution[method]);
    }
  });

  test("input gradients at the embeddings", async () => {
    for (const [actual, wanted] of await decisions("--method", "input-gradient", "--layer", "embeddings")) {
      expectScores(actual.attribution["input-gradient"], wanted.inputGradientAtEmbeddings);
    }
  });
});
