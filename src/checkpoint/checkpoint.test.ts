import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openEncoder, tinyEncoder } from "../../test/support/encoders.ts";
import { family } from "../../test/support/families.ts";
import { startHub } from "../../test/support/hub-server.ts";
import { readJson } from "../../test/support/process.ts";
import { alteredCopy, loadTiny, tiny } from "../../test/support/tiny.ts";
import { readChatTemplate } from "./chat-template.ts";
import { openRepository } from "./repository.ts";

const quantized = (quantization_config) => ({ "config.json": { quantization_config } });

test.each([
  [quantized({ quant_method: "gptq", bits: 4 }), /quantized with gptq/],
  [quantized({ load_in_8bit: true }), /quantized with bitsandbytes/],
])("%j is refused in any role, before the tokenizer or the weights are fetched", async (changes, message) => {
  const folder = alteredCopy("t5-summarizer", changes);
  const encoder = alteredCopy(tinyEncoder("deberta"), changes);
  const { requests } = await startHub({ "tiny/t5": folder, "tiny/deberta": encoder });
  const { companions } = await loadTiny("t5-summarizer");
  for (const name of [folder, "tiny/t5"]) {
    await expect(loadTiny(name)).rejects.toThrow(message);
    await expect(companions.languageModel(name, {})).rejects.toThrow(message);
  }
  for (const name of [encoder, "tiny/deberta"]) await expect(openEncoder(name)).rejects.toThrow(message);
  expect(requests.filter(({ url }) => !url.endsWith("config.json"))).toEqual([]);
});

test("a quantization_config of null is none", async () => {
  expect((await loadTiny(alteredCopy("t5-summarizer", quantized(null)))).revision).toMatch(/^weights-/);
});

test.each(readJson(tiny("settings.json")).templates)(
  "a chat template with $about gives Transformers' text",
  async ({ changes, message, text }) => {
    const folder = alteredCopy(family("qwen2"), changes);
    const render = async () => (await readChatTemplate(await openRepository(folder, {})))(message);
    expect(await render()).toBe(text);
    writeFileSync(join(folder, "chat_template.jinja"), changes["tokenizer_config.json"].chat_template);
    expect(await render()).toBe(text);
  },
);
