// A real DeBERTa from the Hub, against Transformers (bench/fixtures/real_encoder.py).
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectEncoding, openEncoder } from "../support/encoders.ts";
import { fixture, ROOT, readJson } from "../support/process.ts";

test("DeBERTa-v3 gives Transformers' tokens, states and logits for a pair", async () => {
  const expected = readJson(fixture("real-encoder.json"));
  const encoder = await openEncoder(expected.name);
  const input = encoder.tokenize(readFileSync(join(ROOT, "examples", "article.txt"), "utf8"), expected.claim);
  expect(input.ids).toEqual(expected.ids);
  expect(encoder.labels).toEqual(["entailment", "neutral", "contradiction"]);
  const [output] = await encoder.run([input], { layers: expected.layers, logits: true });
  expectEncoding(output, expected);
});
