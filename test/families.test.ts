import { describe, expect, test } from "vitest";
import { explain, summarize } from "../src/index.ts";
import { expectExplanation, expectedOf, family, languageModelOf, METHODS } from "./families.ts";
import { DOCUMENTS, loadTiny } from "./tiny.ts";

describe.each(["llama3", "llama2", "smollm", "mistral", "qwen2", "qwen3", "pegasus"])(
  "%s against Transformers",
  (name) => {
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
  },
);
