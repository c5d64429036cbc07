import { describe, expect, test } from "vitest";
import { explain, summarize } from "../../src/index.ts";
import {
  DECODERS,
  ENCODER_DECODERS,
  expectAttribution,
  expectExplanation,
  expectedOf,
  family,
  languageModelOf,
  METHODS,
} from "../support/families.ts";
import { DOCUMENTS, loadTiny } from "../support/tiny.ts";

describe.each([...DECODERS, ...ENCODER_DECODERS])("%s against Transformers", (name) => {
  const { steps, tokenized, framed, documents } = expectedOf(name);

  test("awkward texts and sources get the same ids", async () => {
    const model = await loadTiny(family(name));
    for (const [text, ids] of Object.entries(tokenized)) {
      expect(
        model.tokenizer.encode(text).map(({ id }) => id),
        text,
      ).toEqual(ids);
    }
    for (const [source, ids] of Object.entries(framed)) expect(model.frame(source).ids, source).toEqual(ids);
  });

  test("generation", async () => {
    const model = await loadTiny(family(name));
    for (const [i, { generatedIds }] of documents.entries()) {
      expect((await summarize(model, DOCUMENTS[i])).summaryTokens).toEqual(generatedIds);
    }
  });

  test("probabilities, probes and attributions", async () => {
    const model = await loadTiny(family(name));
    const options = {
      lm: languageModelOf(name),
      methods: METHODS,
      layer: "embeddings",
      steps,
      allDecisions: true,
      onWarning() {},
    };
    for (const [i, expected] of documents.entries())
      expectExplanation(await explain(model, DOCUMENTS[i], options), expected);
  });
});

test.each(ENCODER_DECODERS)("%s has Transformers' gradients at the encoder's output too", async (name) => {
  const [model, { steps, documents }] = [await loadTiny(family(name)), expectedOf(name)];
  const methods = ["input-gradient", "integrated-gradients"];
  const options = { lm: family(name), methods, steps, allDecisions: true, probe: false, onWarning() {} };
  expectAttribution((await explain(model, DOCUMENTS[0], options)).decisions, documents[0].atEncoder, methods);
});
