import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { family } from "../../../test/support/families.ts";
import { readJson } from "../../../test/support/process.ts";
import { alteredCopy, DOCUMENTS, expectScores, loadTiny, tiny } from "../../../test/support/tiny.ts";
import { summarize } from "../../index.ts";

const expected = readJson(tiny("settings.json"));
const [{ source }] = DOCUMENTS;

async function warningsOf(folder) {
  const onWarning = vi.fn();
  await loadTiny(folder, { onWarning });
  return onWarning.mock.calls.flat();
}

describe("of all the keys of Transformers' generation config,", () => {
  test.each(expected.keys)("$key gives its tokens, and no warning", async ({ key, value, tokens }) => {
    const onWarning = vi.fn();
    const model = await loadTiny(alteredCopy("bart-summarizer", { "generation_config.json": { [key]: value } }), {
      onWarning,
    });
    expect((await summarize(model, { source })).summaryTokens).toEqual(tokens);
    expect(onWarning).not.toHaveBeenCalled();
  });

  test("the others are named in a warning, wherever they are set", async () => {
    const keys = expected.notFollowed;
    const inConfig = alteredCopy("t5-summarizer", { "config.json": keys });
    rmSync(join(inConfig, "generation_config.json"));
    const inTask = alteredCopy("t5-summarizer", { "config.json": { task_specific_params: { summarization: keys } } });
    for (const folder of [alteredCopy("bart-summarizer", { "generation_config.json": keys }), inConfig, inTask]) {
      const [, named] = /sets (.*), which/.exec((await warningsOf(folder))[0]);
      expect(named.split(", ").sort()).toEqual(Object.keys(keys).sort());
    }
  });

  test("so is one that it may add, but none at a value that does nothing", async () => {
    const idle = { do_sample: false, bad_words_ids: [], num_beam_groups: 1, penalty_alpha: 0, stop_strings: null };
    const folder = alteredCopy("bart-summarizer", { "generation_config.json": { ...idle, novelty_bonus: 2 } });
    expect(await warningsOf(folder)).toEqual([expect.stringContaining("sets novelty_bonus, which")]);
  });

  test("so is a decoder-only model's max_length, unless max_new_tokens overrides it", async () => {
    const qwenWith = (keys) => warningsOf(alteredCopy(family("qwen2"), { "generation_config.json": keys }));
    expect(await qwenWith({ max_length: 300, max_new_tokens: null })).toEqual([
      expect.stringContaining("sets max_length,"),
    ]);
    expect(await qwenWith({ max_length: 300, max_new_tokens: 9 })).toEqual([]);
  });
});

test.each(expected.edits)(
  "$model with $changes is as in Transformers",
  async ({ model: name, changes, tokens, logProbs }) => {
    const model = await loadTiny(alteredCopy(name, changes));
    expect((await summarize(model, { source })).summaryTokens).toEqual(tokens);
    const [scores] = await model.logProbs([{ input: model.frame(source), summary: tokens, steps: [...tokens.keys()] }]);
    expectScores(scores, logProbs, 1e-4);
  },
);

describe("a checkpoint's settings", () => {
  const tasks = {
    summarization: { prefix: "sum: ", num_beams: 4, min_length: 30, max_new_tokens: 40 },
    translation: { prefix: "translate: ", num_beams: 2, max_length: 50 },
  };
  const t5With = (generation, options) =>
    loadTiny(
      alteredCopy("t5-summarizer", {
        "config.json": { task_specific_params: tasks },
        "generation_config.json": generation,
      }),
      options,
    );

  test("come from the generation config, and then from the task, unless the former sets the beams", async () => {
    expect(await t5With({ max_length: 9 })).toMatchObject({
      prompt: "sum: {source}",
      generation: { numBeams: 4, maxLength: 9 },
    });
    expect((await t5With({ num_beams: 6, max_new_tokens: 9 })).generation).toMatchObject({
      numBeams: 6,
      minLength: 0,
      maxLength: 10,
    });
  });

  test("come from the task that the prompt names", async () => {
    const model = await t5With({}, { prompt: "translate: {source}" });
    expect(model.generation).toMatchObject({ numBeams: 2, minLength: 0, maxLength: 50 });
  });

  test("come from an older config, whose top-level prefix is not used", async () => {
    const folder = alteredCopy("bart-summarizer", {
      "config.json": { num_beams: 5, force_bos_token_to_be_generated: true, prefix: " " },
    });
    rmSync(join(folder, "generation_config.json"));
    expect(await loadTiny(folder)).toMatchObject({
      prompt: "{source}",
      generation: { numBeams: 5, forcedFirstToken: 0, maxLength: 21 },
    });
  });
});
