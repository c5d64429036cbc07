import { join } from "node:path";
import { expect, test } from "vitest";
import { explain, loadSummarizer } from "../../src/index.ts";
import { expectedOfEncoder, openEncoder, tinyEncoder } from "../support/encoders.ts";
import { expectedOf, family } from "../support/families.ts";
import { readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { DOCUMENTS, loadTiny, tiny } from "../support/tiny.ts";

/** The distance between two lists of numbers, as a share of the second's length. */
const gap = (actual, expected) => Math.hypot(...expected.map((x, i) => actual[i] - x)) / Math.hypot(...expected);

function expectRounded(actual, expected, most) {
  expect(actual).toHaveLength(expected.length);
  expect(gap(actual, expected)).toBeGreaterThan(1e-4);
  expect(gap(actual, expected)).toBeLessThan(most);
}

async function explainRounded(name, lm) {
  const model = await loadTiny(name, { precision: "int8" });
  return (await explain(model, DOCUMENTS[0], { lm, allDecisions: true, probe: false, onWarning() {} })).decisions;
}

const logProbsOf = ({ p }) => [p.full, p.empty, p.lm].map(Math.log);
const gradientOf = ({ attribution }) => attribution["input-gradient"];

test.each([
  ["bart-summarizer", "gpt2"],
  ["t5-summarizer", "t5-pretrained"],
])("%s stays near Transformers' probabilities and gradients", async (name, lm) => {
  const decisions = await explainRounded(name, tiny(lm));
  const [expected] = readLines(tiny(`${name}+${lm}.jsonl`));
  expectRounded(decisions.flatMap(logProbsOf), expected.decisions.flatMap(logProbsOf), 0.05);
  expectRounded(decisions.flatMap(gradientOf), expected.decisions.flatMap(gradientOf), 0.3);
});

test.each(["mistral", "gemma3", "phi4", "mt5", "mbart25", "led"])("and so does %s", async (name) => {
  const decisions = await explainRounded(family(name), family(name));
  const [{ p, attribution, atEncoder }] = expectedOf(name).documents;
  const byStep = gradientOf({ attribution: atEncoder ?? attribution });
  expectRounded(
    decisions.map(({ p }) => Math.log(p.full)),
    p.full.map(Math.log),
    0.05,
  );
  expectRounded(
    Object.keys(byStep).flatMap((step) => gradientOf(decisions[step])),
    Object.values(byStep).flat(),
    0.3,
  );
});

test.each(["deberta", "roberta"])("%s is near Transformers, and the same alone as in a batch", async (name) => {
  const cases = expectedOfEncoder(name).cases.filter(({ limit }) => limit === 128);
  const encoder = await openEncoder(tinyEncoder(name), { precision: "int8", maxSourceTokens: 128 });
  const inputs = cases.map(({ texts }) => encoder.tokenize(...texts));
  const request = { layers: [encoder.layers], logits: true };
  const outputs = (await encoder.run([...inputs, ...inputs], request)).slice(inputs.length);
  const logitsOf = (all) => all.flatMap(({ logits }) => logits);
  expectRounded(logitsOf(outputs), logitsOf(cases), 0.1);
  for (const [i, input] of inputs.entries()) expect(await encoder.run([input], request)).toEqual([outputs[i]]);
});

test("a run names int8 and not float32, and is not resumed in the other", async () => {
  const [exact, rounded] = [scratchFolder(), scratchFolder()];
  const args = [
    "summarize",
    tiny("documents.jsonl"),
    "--limit",
    "1",
    "--model",
    tiny("t5-summarizer"),
    "--threads",
    "1",
  ];
  const run = (out, ...flags) => sumscope([...args, "--out", out, ...flags]);
  await run(exact, "--precision", "float32");
  await run(rounded, "--precision", "int8");
  expect(JSON.stringify(readJson(join(exact, "manifest.json")))).not.toMatch(/precision|float32/);
  const { signature, models } = readJson(join(rounded, "manifest.json"));
  expect(signature).toContain(`@${models.summarizer.revision}+config-${models.summarizer.configDigest}+int8|`);
  expect((await run(rounded)).stderr).toContain("the precision (summarizer) was int8");
  expect((await run(exact, "--precision", "int8")).stderr).toContain("the precision (summarizer) was float32");
});

test("a GPU and an unknown precision are refused before anything loads", async () => {
  await expect(loadSummarizer("absent", { precision: "int8", device: "webgpu" })).rejects.toThrow("only on the CPU");
  await expect(loadSummarizer("absent", { precision: "int4" })).rejects.toThrow("one of: float32, int8");
});
