import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { expectEncoding, expectedOfEncoder, openEncoder, tinyEncoder } from "../../test/support/encoders.ts";
import { alteredCopy, tiny } from "../../test/support/tiny.ts";
import { loadSummarizer } from "./load.ts";
import { encoderIn, loadEncoder } from "./load-encoder.ts";
import { ModelPool } from "./pool.ts";

const NLI = ["entailment", "neutral", "contradiction"];
const LABELS = {
  deberta: NLI,
  "deberta-unshared": [],
  bert: ["LABEL_0", "LABEL_1"],
  distilbert: NLI,
  roberta: NLI,
  "xlm-roberta": [],
};

const within = (name, model_max_length) =>
  openEncoder(alteredCopy(tinyEncoder(name), { "tokenizer_config.json": { model_max_length } }));

const textsOf = (text, tokens) => tokens.map(({ start, end }) => text.slice(start, end));

describe.each(Object.entries(LABELS))("%s", (name, labels) => {
  const { cases, tokenized } = expectedOfEncoder(name);
  const request = { layers: [...cases[0].states.keys()], logits: labels.length > 0 };

  test("gives Transformers' ids, states and logits, alone and padded in a batch", async () => {
    const limited = {};
    for (const { limit } of cases) limited[limit] ??= await within(name, limit);
    const inputs = cases.map(({ texts, limit }) => limited[limit].tokenize(...texts));
    expect(inputs.map(({ ids }) => ids)).toEqual(cases.map(({ ids }) => ids));

    const encoder = await openEncoder(tinyEncoder(name));
    expect(encoder.labels).toEqual(labels);
    const together = await encoder.run(inputs, request);
    for (const [i, expected] of cases.entries()) {
      expect(together[i].states[0].shape).toEqual([expected.ids.length, encoder.width]);
      expectEncoding(together[i], expected);
      expectEncoding((await encoder.run([inputs[i]], request))[0], expected);
    }
  });

  test.each(["tokenizer.json", "its older files"])(
    "reads awkward texts as Transformers does, from %s",
    async (from) => {
      const folder = alteredCopy(tinyEncoder(name));
      if (from !== "tokenizer.json") rmSync(join(folder, "tokenizer.json"));
      const encoder = await openEncoder(folder);
      for (const { text, ids, spans } of tokenized) {
        const [tokens] = encoder.tokenize(text).tokens;
        expect(tokens.map(({ id }) => id)).toEqual(ids);
        // Ours leave out the space before a word, and take in the marks that combine with a character.
        const letters = (span) => span.normalize("NFD").replace(/[\s\p{M}\p{C}]/gu, "");
        const kept = (_, i) => encoder.tokenizer.spell(ids[i]).trim() !== "";
        expect(textsOf(text, tokens).filter(kept).map(letters)).toEqual(spans.filter(kept).map(letters));
      }
    },
  );
});

test("a pair's tokens point into their own text and at their place in the input", async () => {
  const encoder = await within("bert", 9);
  const texts = ["🍞 東京, a a a a", "東 a"];
  const { ids, types, tokens, truncated } = encoder.tokenize(...texts);
  expect(tokens.map((each, i) => textsOf(texts[i], each))).toEqual([
    ["🍞", "東", "京", ","],
    ["東", "a"],
  ]);
  expect(tokens.map((each) => each.map(({ position }) => position))).toEqual([
    [1, 2, 3, 4],
    [6, 7],
  ]);
  expect(tokens.flat().map(({ position }) => ids[position])).toEqual(tokens.flat().map(({ id }) => id));
  expect(types).toEqual([0, 0, 0, 0, 0, 0, 1, 1, 1]);
  expect(truncated).toEqual([true, false]);
});

test("a RoBERTa with one type of token gives it to both texts, also under BERT's tokenizer", async () => {
  const folder = alteredCopy(tinyEncoder("roberta"));
  for (const file of ["tokenizer.json", "tokenizer_config.json"])
    cpSync(join(tinyEncoder("bert"), file), join(folder, file));
  const encoder = await openEncoder(folder);
  const pair = encoder.tokenize("a", "a a");
  expect(pair.types).toEqual([0, 0, 0, 0, 0, 0]);
  expect((await encoder.run([pair], { logits: true }))[0].logits.filter(Number.isFinite)).toHaveLength(3);
});

test("an input may fill every position, and no more", async () => {
  const encoder = await within("roberta", 1000);
  const [{ states }] = await encoder.run([encoder.tokenize("a ".repeat(500))], { layers: [3] });
  expect([encoder.maxTokens, states[0].shape]).toEqual([128, [128, 16]]);
});

test("a tokenizer's own, lower limit is followed", async () => {
  expect((await within("bert", 20)).tokenize("a ".repeat(50)).ids).toHaveLength(20);
});

test("layers come in the order asked for, without the ones above them", async () => {
  const [expected] = expectedOfEncoder("deberta").cases;
  const encoder = await openEncoder(tinyEncoder("deberta"));
  const [output] = await encoder.run([encoder.tokenize(...expected.texts)], { layers: [2, 0, 2] });
  expectEncoding(output, { ...expected, states: [2, 0, 2].map((layer) => expected.states[layer]), logits: [] });
  expect(await encoder.run([], { logits: true })).toEqual([]);
});

test("a pool loads an encoder once, and frees it", async () => {
  const pool = await ModelPool.open({ threads: 1 });
  const load = vi.spyOn(pool, "load");
  const [first, second] = await Promise.all([1, 2].map(() => encoderIn(pool, tinyEncoder("bert"))));
  expect(load).toHaveBeenCalledOnce();
  await first.dispose();
  await expect(second.run([second.tokenize("a")], { logits: true })).rejects.toThrow("has been disposed");
});

test("what a model lacks is named", async () => {
  const encoder = await openEncoder(tinyEncoder("xlm-roberta"));
  const inputs = [encoder.tokenize("a")];
  await expect(encoder.run(inputs, { logits: true })).rejects.toThrow("has no head that classifies");
  await expect(encoder.run(inputs, { layers: [3] })).rejects.toThrow("has no layer 3. Choose one from 0 to 2.");
});

test("a summarizer is not an encoder, nor the reverse", async () => {
  await expect(loadEncoder(tiny("t5-summarizer"))).rejects.toThrow(/writes text.* not supported as an encoder.* bert/);
  await expect(loadSummarizer(tinyEncoder("deberta"))).rejects.toThrow(/is an encoder.* not supported as a summarizer/);
});

test.each([
  ["deberta", { conv_kernel_size: 3 }, "the convolution of DeBERTa-v2 is not supported"],
  ["deberta", { pos_att_type: ["c2p"] }, "both c2p and p2c"],
  ["deberta", { id2label: { 0: "yes", 2: "no" } }, "its ids must count from 0"],
  ["bert", { position_embedding_type: "relative_key" }, "only absolute positions"],
  ["bert", { num_attention_heads: 3 }, "3 heads"],
  ["roberta", { id2label: { 0: "score" } }, "classifier.out_proj.weight is [3, 16], not [1, 16]"],
])("%s with %j is refused", async (name, config, message) => {
  await expect(loadEncoder(alteredCopy(tinyEncoder(name), { "config.json": config }))).rejects.toThrow(message);
});
