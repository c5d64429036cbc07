import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { readJson } from "../../../test/support.ts";
import { alteredCopy, DOCUMENTS, loadTiny, tiny } from "../../../test/tiny.ts";

test.each(["bart", "t5"])(
  "greedy and beam search give Transformers' tokens on %s, under many settings",
  async (name) => {
    const model = await loadTiny(`${name}-summarizer`);
    const cases = readJson(tiny("searches.json")).filter((each) => each.model === name);
    expect(new Set(cases.map(({ tokens }) => tokens.length)).size).toBeGreaterThan(3);
    for (const { settings, tokens } of cases) {
      const generated = await model.generate(model.frame(DOCUMENTS[0].source), { ...model.generation, ...settings });
      expect(generated, JSON.stringify(settings)).toEqual(tokens);
    }
  },
);

describe("a checkpoint's settings", () => {
  const tasks = {
    summarization: { prefix: "sum: ", num_beams: 4, min_length: 30, max_length: 40 },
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

  test("come from the task, unless the generation config sets the beams", async () => {
    expect(await t5With({ max_length: 9 })).toMatchObject({
      prompt: "sum: {source}",
      generation: { numBeams: 4, maxLength: 40 },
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

  test("get a warning where they are not followed", async () => {
    const onWarning = vi.fn();
    await t5With({ do_sample: true, bad_words_ids: [] }, { onWarning });
    expect(onWarning).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("sets do_sample, which"));
  });
});
