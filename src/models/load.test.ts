import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { startHub } from "../../test/support/hub-server.ts";
import { readLines } from "../../test/support/process.ts";
import { alteredCopy, DOCUMENTS, loadTiny, tiny } from "../../test/support/tiny.ts";
import { indexSafetensors, safetensorsHeader } from "../checkpoint/safetensors.ts";
import { extentOf } from "../checkpoint/weight-file.ts";
import { explain, summarize } from "../index.ts";

/** A copy whose tensors are renamed and dealt into shards. */
function resharded(name, rename, count) {
  const folder = alteredCopy(name);
  const whole = join(folder, "model.safetensors");
  const [bytes, entries] = [
    readFileSync(whole),
    [...indexSafetensors(whole)].map(([key, entry]) => [rename(key), entry]),
  ];
  rmSync(whole);
  for (let shard = 0; shard < count; shard++) {
    const own = entries.filter((_, i) => i % count === shard);
    const header = safetensorsHeader(new Map(own.map(([key, { shape }]) => [key, shape])), {});
    const data = own.map(([, entry]) => bytes.subarray(entry.offset, entry.offset + extentOf(entry)));
    writeFileSync(join(folder, `part-${shard}.safetensors`), Buffer.concat([header, ...data]));
  }
  const weight_map = Object.fromEntries(entries.map(([key], i) => [key, `part-${i % count}.safetensors`]));
  writeFileSync(`${whole}.index.json`, JSON.stringify({ weight_map }));
  return folder;
}

test("a sharded model whose embedding goes by the decoder's name writes the same summary", async () => {
  const model = await loadTiny(resharded("bart-summarizer", (key) => key.replace("shared", "decoder.embed_tokens"), 3));
  const [{ generatedIds }] = readLines(tiny("bart-summarizer+gpt2.jsonl"));
  expect((await summarize(model, DOCUMENTS[0])).summaryTokens).toEqual(generatedIds);
});

test.each([
  [{ model_type: "bert" }, /"bert", which is not supported as a summarizer. Use one of: bart, t5/],
  [{ d_model: "wide" }, /config.json .* "d_model"/],
  [{ encoder_layers: 3 }, /do not fit its config.json: encoder.layers.2/],
])("a config with %j is refused", async (keys, message) => {
  await expect(loadTiny(alteredCopy("bart-summarizer", { "config.json": keys }))).rejects.toThrow(message);
});

describe("the frame", () => {
  const { source } = DOCUMENTS[1];

  test.each(["bart-summarizer", "t5-summarizer"])(
    "of %s cuts only the source, and gives offsets only to it",
    async (name) => {
      const prompt = "the prize: {source} to make";
      const whole = (await loadTiny(name, { prompt })).frame(source);
      const cut = (await loadTiny(name, { prompt, maxSourceTokens: 30 })).frame(source);
      const closing = whole.ids.slice(whole.content.end);
      expect([whole.truncated, cut.truncated, closing.length > 1]).toEqual([false, true, true]);
      expect(cut.ids).toEqual([...whole.ids.slice(0, 30 - closing.length), ...closing]);
      expect(cut.offsets.map(Boolean)).toEqual(cut.ids.map((_, i) => i >= cut.content.start && i < cut.content.end));
      expect([whole.offsets[whole.content.start].start, whole.offsets[whole.content.end - 1].end]).toEqual([
        0,
        source.length,
      ]);
    },
  );

  test("refuses a prompt without its place for the source, and limits that cannot be met", async () => {
    await expect(loadTiny("t5-summarizer", { prompt: "summarize: " })).rejects.toThrow("must hold {source} once");
    await expect(loadTiny("bart-summarizer", { maxSourceTokens: 385 })).rejects.toThrow("at most 384");
    await expect(summarize(await loadTiny("t5-summarizer", { maxSourceTokens: 4 }), { source })).rejects.toThrow(
      "Raise `maxSourceTokens`",
    );
  });
});

describe("the default language model", () => {
  const SUMMARIZER = { "facebook/bart-large-cnn": tiny("bart-summarizer") };
  async function choice(name, repositories, interfere) {
    if (repositories) await startHub(repositories, interfere);
    const said = [];
    const options = {
      probe: false,
      methods: [],
      onNote: (text) => said.push(text),
      onWarning: (text) => said.push(`warning: ${text}`),
    };
    const model = await loadTiny(name, { onWarning: options.onWarning });
    await explain(model, DOCUMENTS[1], options);
    return { said, p: (await explain(model, DOCUMENTS[0], options)).decisions[0].p.lm };
  }
  const expectedP = (pair) => expect.closeTo(readLines(tiny(`${pair}.jsonl`))[0].decisions[0].p.lm, 6);

  test("is the parent, which is said once", async () => {
    expect(
      await choice("facebook/bart-large-cnn", { ...SUMMARIZER, "facebook/bart-large": tiny("bart-pretrained") }),
    ).toEqual({
      said: [expect.stringMatching(/^Language model: facebook\/bart-large,/)],
      p: expectedP("bart-summarizer+bart-pretrained"),
    });
  });

  test("is GPT-2, with a warning, if a BART's parent cannot be had", async () => {
    expect(await choice("facebook/bart-large-cnn", { ...SUMMARIZER, "openai-community/gpt2": tiny("gpt2") })).toEqual({
      said: [expect.stringMatching(/^warning: facebook\/bart-large, .* so openai-community\/gpt2 is/)],
      p: expectedP("bart-summarizer+gpt2"),
    });
    await expect(choice("facebook/bart-large-cnn", SUMMARIZER)).rejects.toThrow("with `lm`");
  });

  test.each([429, 503, 401])("does not change when the Hub answers %i for the parent", async (status) => {
    const all = {
      ...SUMMARIZER,
      "facebook/bart-large": tiny("bart-pretrained"),
      "openai-community/gpt2": tiny("gpt2"),
    };
    const fail = (_, response, { id }) => {
      vi.stubEnv("HF_TOKEN", "expired");
      return id === "facebook/bart-large" && response.writeHead(status, { "retry-after": "3600" }).end();
    };
    await expect(choice("facebook/bart-large-cnn", all, fail)).rejects.toThrow(
      new RegExp(`^facebook/bart-large is the language model .*HTTP ${status}`),
    );
  });

  test("is GPT-2 in offline mode, if the parent is not cached", async () => {
    await choice("facebook/bart-large-cnn", { ...SUMMARIZER, "openai-community/gpt2": tiny("gpt2") });
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    expect((await choice("facebook/bart-large-cnn")).p).toEqual(expectedP("bart-summarizer+gpt2"));
  });

  test("is not guessed while a card is out of reach, except in offline mode", async () => {
    const folder = alteredCopy("t5-summarizer");
    writeFileSync(join(folder, "README.md"), "---\nbase_model: tiny/base\n---\n");
    let down = false;
    await startHub(
      { "tiny/t5": folder },
      (_, response) => down && response.writeHead(503, { "retry-after": "60" }).end(),
    );
    await loadTiny("tiny/t5");
    down = true;
    await expect(choice("tiny/t5")).rejects.toThrow(/model card of tiny\/t5.*HTTP 503/);
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    expect((await choice("tiny/t5")).said[0]).toMatch(/^warning: The model card .* chosen without it/);
  });

  test("is the base model on the card", async () => {
    const folder = alteredCopy("t5-summarizer");
    writeFileSync(join(folder, "README.md"), "---\nlicense: mit\nbase_model:\n- tiny/base\n---\n");
    expect((await choice(folder, { "tiny/base": tiny("t5-pretrained") })).p).toEqual(
      expectedP("t5-summarizer+t5-pretrained"),
    );
  });

  test("is a T5 itself if it has no parent", async () => {
    expect((await choice("t5-summarizer", {})).said).toEqual([
      expect.stringMatching(/^warning: .* PT and FT mean little/),
    ]);
  });
});
