// Real checkpoints from the Hub, against Transformers (bench/fixtures/real_models.py).
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { explain, loadSummarizer } from "../../src/index.ts";
import { fixture, node, ROOT, readJson, sumscope } from "../support/process.ts";

const { texts, models } = readJson(fixture("real-models.json"));
const source = readFileSync(join(ROOT, "examples", "article.txt"), "utf8").trim();
const LANGUAGE_MODELS = {
  "google-t5/t5-small": "google-t5/t5-small",
  "google/flan-t5-small": "google-t5/t5-small",
  "facebook/bart-large-cnn": "openai-community/gpt2",
  // Its base model is found by itself.
  "HuggingFaceTB/SmolLM2-135M-Instruct": undefined,
};

const largestGap = (probabilities, logProbs) =>
  Math.max(...logProbs.map((logProb, i) => Math.abs(Math.log(probabilities[i]) - logProb)));

test.each(Object.entries(LANGUAGE_MODELS))("%s gives Transformers' tokens and probabilities", async (name, lm) => {
  const expected = models[name];
  const model = await loadSummarizer(name);
  onTestFinished(() => model.dispose());
  expect(texts.map((text) => model.tokenizer.encode(text).map(({ id }) => id))).toEqual(expected.tokenized);
  expect(model.frame("").ids).toEqual(expected.emptyIds);
  const { ids, content } = model.frame("a </s> b <mask> c <extra_id_0> <|im_end|>");
  const literal = ids.slice(content.start, content.end);
  expect(literal.filter((id) => model.tokenizer.isSpecial(id) && id !== model.tokenizer.idOf("<unk>"))).toEqual([]);

  const { summary, sourceTokens, decisions } = await explain(model, { source }, { lm, probe: false, methods: [] });
  expect(sourceTokens.map(({ token }) => token)).toEqual(expected.ids);
  expect([summary, decisions.map(({ token }) => token)]).toEqual([expected.text, expected.summary]);
  const probabilities = (key) => decisions.map(({ p }) => p[key]);
  expect(largestGap(probabilities("full"), expected.full)).toBeLessThan(1e-3);
  expect(largestGap(probabilities("empty"), expected.empty)).toBeLessThan(1e-3);
  if (expected.lm) expect(largestGap(probabilities("lm"), expected.lm)).toBeLessThan(1e-3);
});

test("the bundled article's copied words need the source, and point to their sentence and to themselves", async () => {
  const { status, stdout } = await sumscope(["explain", "examples/article.txt", "--model", "google-t5/t5-small"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^raffles +CT .* \[2\] [\d.]+ +raffles, .* raffles, /m);
  expect(stdout).toContain("[2] Volunteers raised");
});

test("the example explains a translation", async () => {
  const { status, stdout } = await node(["examples/translation.mjs"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Insel +CT +island$/m);
  expect(stdout).toMatch(/^alte +CT +old$/m);
});
