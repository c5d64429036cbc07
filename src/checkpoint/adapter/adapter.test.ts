// Adapters that PEFT made on the tiny checkpoints, against what it computes (bench/fixtures/tiny_adapters.py).
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test, vi } from "vitest";
import { openEncoder } from "../../../test/support/encoders.ts";
import { family } from "../../../test/support/families.ts";
import { COMMIT, startHub } from "../../../test/support/hub-server.ts";
import { fixture, readJson, scratchFolder } from "../../../test/support/process.ts";
import { alteredCopy, expectScores, loadTiny, tiny } from "../../../test/support/tiny.ts";
import { reloadSummarizer } from "../../commands/explain/explained-run.ts";
import { explain } from "../../index.ts";
import { zeros } from "../../tensor/array.ts";
import { readFloatFile, writeFloatFile } from "../safetensors.ts";

const { source, cases } = readJson(fixture("adapters", "expected.json"));
const adapter = (name) => fixture("adapters", name);
const Q = "base_model.model.encoder.block.0.layer.0.SelfAttention.q";

/** A copy of an adapter elsewhere, with other fields and files. */
function altered(name, fields = {}, files = {}) {
  const base = resolve(adapter(name), readJson(join(adapter(name), "adapter_config.json")).base_model_name_or_path);
  return alteredCopy(adapter(name), { "adapter_config.json": { base_model_name_or_path: base, ...fields }, ...files });
}

function editTensors(folder, edit, file = "adapter_model.safetensors") {
  const contents = readFloatFile(join(folder, file));
  edit(contents.arrays);
  writeFloatFile(join(folder, file), contents);
  return folder;
}

async function logProbsOf(model, { ids, summary }) {
  return (await model.logProbs([{ input: { ids }, summary, steps: [...summary.keys()] }]))[0];
}

const gapBetween = (a, b) => Math.max(...a.map((value, i) => Math.abs(value - b[i])));

async function expectAsPeft(model, name) {
  expect(gapBetween(cases[name].outputs, await logProbsOf(model, cases[name]))).toBeLessThan(1e-3);
}

const writers = Object.keys(cases).filter((name) => cases[name].task !== "SEQ_CLS" && !name.startsWith("gpt2"));

test.each(writers)("%s gives PEFT's log-probabilities, and warns only if PEFT's own merge does not", async (name) => {
  const warnings = [];
  const model = await loadTiny(adapter(name), { onWarning: (message) => warnings.push(message) });
  expect(cases[name].ids.join()).toContain(
    model.tokenizer
      .encode(source)
      .map(({ id }) => id)
      .join(),
  );
  await expectAsPeft(model, name);
  expect(warnings.filter((message) => /merge_and_unload/.test(message))).toHaveLength(cases[name].mergesAlike ? 0 : 1);
});

test("an adapter on GPT-2, whose matrices are transposed, serves as a language model", async () => {
  const { ids, summary, outputs } = cases["gpt2-dora"];
  const lm = await (await loadTiny("bart-summarizer")).companions.languageModel(adapter("gpt2-dora"), {});
  const prefixes = { tokens: [...ids.slice(1), ...summary], lengths: summary.map((_, i) => ids.length - 1 + i) };
  const logProbs = [];
  await lm.continuations(prefixes, (all, i) => {
    logProbs[i] = all[summary[i]];
  });
  expect(gapBetween(outputs, logProbs)).toBeLessThan(1e-3);
});

test.each(["deberta", "roberta"])("a classifier's adapter on %s gives PEFT's logits", async (name) => {
  const encoder = await openEncoder(adapter(name));
  const [{ logits }] = await encoder.run([encoder.tokenize(source)], { layers: [], logits: true });
  expectScores(logits, cases[name].outputs, 1e-4);
  expect(encoder.labels).toEqual(["entailment", "neutral", "contradiction"]);
});

test("a classifier on a base without one takes its labels from a config.json beside the adapter", async () => {
  const base = alteredCopy(fixture("encoders", "deberta"), {
    "config.json": { architectures: ["DebertaV2Model"], id2label: undefined },
  });
  const weights = join(base, "model.safetensors");
  writeFileSync(weights, readFileSync(weights, "latin1").replaceAll('"classifier.', '"unrelated1.'), "latin1");
  const id2label = { 0: "yes", 1: "perhaps", 2: "no" };
  const encoder = await openEncoder(
    altered("deberta", { base_model_name_or_path: base }, { "config.json": { id2label } }),
  );
  const [{ logits }] = await encoder.run([encoder.tokenize(source)], { layers: [], logits: true });
  expectScores(logits, cases.deberta.outputs, 1e-4);
  expect(encoder.labels).toEqual(["yes", "perhaps", "no"]);
});

test("an adapter is merged once, and again if it, its scale or its base changes", async () => {
  const cache = scratchFolder();
  vi.stubEnv("SUMSCOPE_CACHE", cache);
  const base = alteredCopy("t5-summarizer");
  const folder = altered("t5", { base_model_name_or_path: base });
  const first = await loadTiny(folder);
  const [file] = readdirSync(cache);
  expect(file).toMatch(/^\w+\.lora-1\.safetensors$/);
  expect(statSync(join(cache, file)).size).toBeLessThan(statSync(join(base, "model.safetensors")).size / 2);

  const tasks = [];
  const moved = await loadTiny(alteredCopy(folder), { onProgress: (task) => tasks.push(task) });
  expect([moved.revision, tasks]).toEqual([first.revision, []]);

  const trained = editTensors(alteredCopy(folder), (arrays) => arrays[`${Q}.lora_B.weight`].data.fill(1, -1));
  const others = [
    await loadTiny(trained),
    await loadTiny(altered("t5", { base_model_name_or_path: base, lora_alpha: 5 })),
  ];
  cpSync(tiny("t5-pretrained"), base, { recursive: true });
  editTensors(base, (arrays) => arrays["shared.weight"].data.reverse(), "model.safetensors");
  others.push(await loadTiny(folder));
  expect(new Set([first, ...others].map(({ revision }) => revision)).size).toBe(4);
  expect(readdirSync(cache).filter((name) => !name.endsWith(".crc"))).toHaveLength(4);
});

test("in 8 bits, an adapter stays nearer to itself than to its base", async () => {
  const [base, adapted] = [tiny("t5-summarizer"), adapter("t5")];
  const inInt8 = async (name) => logProbsOf(await loadTiny(name, { precision: "int8" }), cases.t5);
  const [baseGap, ownGap] = [await inInt8(base), await inInt8(adapted)].map((own) => gapBetween(cases.t5.outputs, own));
  expect(ownGap).toBeGreaterThan(1e-4);
  expect(ownGap).toBeLessThan(baseGap / 2);
});

test("from the Hub, both commits are in its revision, and it loads again offline and for a run", async () => {
  const folder = altered("t5", { base_model_name_or_path: "tiny/base", revision: "v2" });
  const { requests } = await startHub({ "tiny/lora": folder, "tiny/base": tiny("t5-summarizer") });
  const { name, revision } = await loadTiny("tiny/lora");
  expect(revision).toBe(`${COMMIT}+tiny/base@${COMMIT}`);
  expect(requests.map(({ url }) => url)).toContain("/tiny/base/resolve/v2/config.json");

  requests.length = 0;
  const again = await reloadSummarizer({ manifest: { models: { summarizer: { name, revision } } }, settings: {} }, {});
  await again.dispose();
  expect(requests[0].url).toContain(`/tiny/lora/resolve/${COMMIT}/`);
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await expectAsPeft(await loadTiny("tiny/lora"), "t5");
});

test("a base in another machine's Hub cache is fetched by its id and commit", async () => {
  const path = `/elsewhere/hub/models--tiny--t5-base/snapshots/${COMMIT}`;
  await startHub({ "tiny/t5-base": tiny("t5-summarizer") });
  await expectAsPeft(await loadTiny(altered("t5", { base_model_name_or_path: path })), "t5");
});

test("its own chat template and generation settings overrule its base's", async () => {
  const base = alteredCopy(family("qwen2"));
  writeFileSync(join(base, "chat_template.jinja"), "The base: {{ messages[0].content }}");
  const opening = async (files) => {
    const model = await loadTiny(altered("patterns", { base_model_name_or_path: base }, files), { prompt: "{source}" });
    return [model.tokenizer.decode(model.frame("ferry").ids).text, model.generation.numBeams];
  };
  const own = {
    "tokenizer_config.json": { chat_template: "Its own: {{ messages[0].content }}" },
    "generation_config.json": { num_beams: 3 },
  };
  expect(await opening(own)).toEqual(["Its own: ferry", 3]);
  expect(await opening({ "tokenizer_config.json": {} })).toEqual(["The base: ferry", 1]);
});

test("a decoder-only adapter's language model is its base, and an encoder-decoder's is its base's parent", async () => {
  const tuned = alteredCopy("t5-summarizer");
  writeFileSync(join(tuned, "README.md"), "---\nbase_model: tiny/pretrained\n---\n");
  await startHub({ "tiny/pretrained": tiny("t5-pretrained") });
  const languageModelOf = async (folder) => {
    const notes = [];
    const options = { methods: [], probe: false, onWarning() {}, onNote: (note) => notes.push(note) };
    await explain(await loadTiny(folder, { onWarning() {} }), { source, summary: "The ferry." }, options);
    return /Language model: (.*?), /.exec(notes.join("\n"))?.[1];
  };
  expect(await languageModelOf(adapter("one-side"))).toBe(family("qwen2"));
  expect(await languageModelOf(adapter("t5"))).toBe(tiny("t5-summarizer"));
  expect(await languageModelOf(altered("t5", { base_model_name_or_path: tuned }))).toBe("tiny/pretrained");
});

test.each([
  [{ peft_type: "IA3", feedforward_modules: ["wo"] }, 'has "peft_type": "IA3" in'],
  [{ task_type: "TOKEN_CLS" }, '"task_type": "TOKEN_CLS"'],
  [{ init_lora_weights: "pissa" }, '"init_lora_weights": "pissa"'],
  [{ layer_replication: [[0, 1]], use_qalora: true }, '"layer_replication": [[0,1]] and "use_qalora": true'],
  [{ trainable_token_indices: [3] }, '"trainable_token_indices"'],
  [{ field_of_next_year: 0 }, '"field_of_next_year": 0'],
  [{ base_model_name_or_path: null }, "names no base"],
  [{ base_model_name_or_path: "/elsewhere/t5" }, /on \/elsewhere\/t5\. .*not found.* set "base_model_name_or_path"/],
  [{ base_model_name_or_path: "tiny/4bit" }, /on tiny\/4bit\. .*quantized with bitsandbytes.* set "base_model_name/],
  [{ base_model_name_or_path: adapter("t5") }, "holds an adapter too"],
])("%j is refused before any weights are fetched", async (fields, message) => {
  const quantized = alteredCopy("t5-summarizer", { "config.json": { quantization_config: { load_in_4bit: true } } });
  const { requests } = await startHub({ "tiny/lora": altered("t5", fields), "tiny/4bit": quantized });
  await expect(loadTiny("tiny/lora")).rejects.toThrow(message);
  expect(requests.filter(({ url }) => !url.endsWith("config.json"))).toEqual([]);
});

test.each([
  [{ r: 4 }, /lora_A.weight is \[2, \d+\], not \[4, \d+\]/],
  [{ use_dora: true }, "lora_magnitude_vector is missing"],
  [{ rank_pattern: { "(?P<name>q)": 2 } }, '(?P<name>q) in "rank_pattern"'],
  [{ base_model_name_or_path: tiny("bart-summarizer") }, /does not fit .*bart-summarizer: the base has no \w+\.block/],
])("%j does not fit the tensors", async (fields, message) => {
  await expect(loadTiny(altered("t5", fields))).rejects.toThrow(message);
});

test.each([
  ["base_model.model.score.weight", "no place for base_model.model.score.weight"],
  [`${Q}.lora_A.default.weight`, "no place for"],
  [`${Q}.lora_magnitude_vector`, "lora_magnitude_vector with no use for it"],
  [`${Q}.lora_B.bias`, "lora_B.bias is [1], not"],
  ["base_model.model.encoder.final_layer_norm.weight", "final_layer_norm.weight is [1], not"],
])("a stray %s is never passed over", async (name, message) => {
  const folder = editTensors(altered("t5"), (arrays) => Object.assign(arrays, { [name]: zeros([1]) }));
  await expect(loadTiny(folder)).rejects.toThrow(message);
});

test("an adapter with no tensors, half an update or tensors of integers is refused", async () => {
  const without = (pattern) =>
    editTensors(altered("t5"), (arrays) => {
      for (const name of Object.keys(arrays)) if (pattern.test(name)) delete arrays[name];
    });
  await expect(loadTiny(without(/./))).rejects.toThrow("holds no tensors");
  await expect(loadTiny(without(/q\.lora_B/))).rejects.toThrow("q.lora_B.weight is missing");
  const folder = altered("t5");
  const file = join(folder, "adapter_model.safetensors");
  writeFileSync(file, readFileSync(file, "latin1").replace('"F32"', '"I32"'), "latin1");
  await expect(loadTiny(folder)).rejects.toThrow("in a type other than fp32");
});

test("whole weights beside an adapter are not read, and it says so", async () => {
  const [folder, warnings] = [altered("t5"), []];
  cpSync(tiny("t5-pretrained"), folder, { recursive: true });
  await expectAsPeft(await loadTiny(folder, { onWarning: (message) => warnings.push(message) }), "t5");
  expect(warnings).toEqual([expect.stringContaining("so its model.safetensors is not")]);
});

test("a trainer's folder that holds only its steps names the last", async () => {
  const out = scratchFolder();
  mkdirSync(join(out, "checkpoint-500"));
  renameSync(altered("t5"), join(out, "checkpoint-1000"));
  await expect(loadTiny(out)).rejects.toThrow(`such as ${join(out, "checkpoint-1000")}.`);
  await expectAsPeft(await loadTiny(join(out, "checkpoint-1000")), "t5");
});
