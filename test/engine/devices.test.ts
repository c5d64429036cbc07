// Each case has a process of its own, since a process looks for its Vulkan drivers once.
import { expect, test } from "vitest";
import { expectEncoding, expectedOfEncoder, tinyEncoder } from "../support/encoders.ts";
import { expectExplanation, expectedOf, family } from "../support/families.ts";
import { node, parseLines, readLines, sumscope } from "../support/process.ts";
import { HAS_SOFTWARE_GPU, SOFTWARE_GPU } from "../support/software-gpu.ts";
import { alteredCopy, DOCUMENTS, expectScores, tiny } from "../support/tiny.ts";

const onGpu = test.skipIf(!HAS_SOFTWARE_GPU);
const drivers = (file) => ({ VK_ICD_FILENAMES: file, VK_DRIVER_FILES: file });

const run = (...args) => runOn(DOCUMENTS[0], ...args);

async function runOn(record, command, model, ...flags) {
  const args = [command, "-", "--model", model, "--json", "--device", "webgpu", ...flags];
  const { status, stdout, stderr } = await sumscope(args, {
    input: JSON.stringify(record),
    env: drivers(SOFTWARE_GPU),
  });
  expect(status, stderr).toBe(0);
  return parseLines(stdout)[0];
}

onGpu(
  "WebGPU gives Transformers' modes, probes and gradients for an encoder-decoder",
  { timeout: 300_000 },
  async () => {
    const { decisions } = await run("explain", tiny("bart-summarizer"), "--lm", tiny("gpt2"), "--all-decisions");
    const [expected] = readLines(tiny("bart-summarizer+gpt2.jsonl"));
    expect(decisions.map(({ mode }) => mode)).toEqual(expected.decisions.map(({ mode }) => mode));
    for (const [i, { p, sentenceP, attribution }] of expected.decisions.entries()) {
      for (const key of Object.keys(p)) expect(Math.log(decisions[i].p[key])).toBeCloseTo(Math.log(p[key]), 2.5);
      expectScores(decisions[i].sentenceP, sentenceP);
      for (const method of ["attention", "input-gradient"])
        expectScores(decisions[i].attribution[method], attribution[method]);
    }
  },
);

onGpu("and for a chat model, with its beam search", { timeout: 300_000 }, async () => {
  const [model, [expected]] = [family("mistral"), expectedOf("mistral").documents];
  expectExplanation(await run("explain", model, "--lm", model, "--all-decisions"), expected, [
    "attention",
    "input-gradient",
  ]);
  expect((await run("summarize", model)).summaryTokens).toEqual(expected.generatedIds);
});

// A software adapter is slow at small blocks, so this is only the summary's first word.
onGpu.each(["led", "gemma3"])("and for the windows of %s", { timeout: 300_000 }, async (name) => {
  const [model, [{ p, attribution }]] = [family(name), expectedOf(name).documents];
  const record = { source: DOCUMENTS[0].source, summary: "The" };
  const flags = ["--lm", model, "--all-decisions", "--no-probe", "--layer", "embeddings"];
  const [first] = (await runOn(record, "explain", model, ...flags)).decisions;
  expect(Math.log(first.p.full)).toBeCloseTo(Math.log(p.full[0]), 2.5);
  expectScores(first.attribution["input-gradient"], attribution["input-gradient"][0]);
});

onGpu.each(["deberta", "bert"])("and for the encoder %s, in a padded batch", { timeout: 300_000 }, async (name) => {
  const cases = expectedOfEncoder(name).cases.filter(({ limit }) => limit === 128);
  const program = `
    import { loadEncoder } from "./dist/models/load-encoder.js";
    const [folder, pairs] = process.argv.slice(1);
    const encoder = await loadEncoder(folder, { device: "webgpu" });
    const inputs = JSON.parse(pairs).map((texts) => encoder.tokenize(...texts));
    const outputs = await encoder.run(inputs, { layers: [0, 1, 2, 3], logits: true });
    console.log(JSON.stringify(outputs, (key, value) => (key === "data" ? [...value] : value)));
    await encoder.dispose();`;
  const args = [
    "--input-type=module",
    "-e",
    program,
    alteredCopy(tinyEncoder(name), { "tokenizer_config.json": { model_max_length: 128 } }),
    JSON.stringify(cases.map(({ texts }) => texts)),
  ];
  const { status, stdout, stderr } = await node(args, { env: drivers(SOFTWARE_GPU) });
  expect(status, stderr).toBe(0);
  const outputs = JSON.parse(stdout, (key, value) => (key === "data" ? Float32Array.from(value) : value));
  for (const [i, expected] of cases.entries()) expectEncoding(outputs[i], expected, 2e-3);
});

test.runIf(process.platform === "linux").each([
  ["webgpu", /The device webgpu cannot be used .* Vulkan driver/],
  ["cuda", /The device cuda cannot be used .* CUDA 12/],
])("a missing %s is an error that says what to install", async (device, message) => {
  const args = ["summarize", tiny("documents.jsonl"), "--model", tiny("t5-summarizer"), "--device", device];
  const { status, stdout, stderr } = await sumscope(args, {
    env: { ...drivers("none.json"), CUDA_VISIBLE_DEVICES: "" },
  });
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(message);
});
