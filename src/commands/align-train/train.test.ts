import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ENCODER_DECODERS, family } from "../../../test/support/families.ts";
import { fixture, readJson, scratchFolder } from "../../../test/support/process.ts";
import { syntheticRecords } from "../../../test/support/synthetic.ts";
import { DOCUMENTS, loadTiny, tiny } from "../../../test/support/tiny.ts";
import { evaluateAlignment } from "../align-eval/command.ts";
import { align } from "../align-run/command.ts";
import { summarize } from "../summarize/command.ts";
import { trainAligner } from "./command.ts";

const FEW = syntheticRecords(60, 1);
const QUICK = { width: 8, batchSize: 8, epochs: 2, threads: 1 };

const hashOf = (...path) =>
  createHash("sha1")
    .update(readFileSync(join(...path)))
    .digest("hex");
const contents = (folder) => readdirSync(folder).map((name) => [name, hashOf(folder, name)]);

/** Options that pause a run after some steps. */
function pausingAfter(steps) {
  const controller = new AbortController();
  let done = 0;
  return { signal: controller.signal, onProgress: () => ++done === steps && controller.abort() };
}

test("UAM learns substituted and reordered words, and recovers their alignment without being shown it", async () => {
  const out = scratchFolder();
  const unlabelled = syntheticRecords(1500, 1).map(({ source, reference }) => ({ source, reference }));
  await trainAligner(unlabelled, { out, width: 32, epochs: 10, learningRate: 0.01, threads: 1 });
  const model = await loadTiny(out);
  const unseen = syntheticRecords(50, 2);
  const { accuracy, nullSteps } = await evaluateAlignment(model, unseen, { methods: ["uam", "string-match"] });
  expect(accuracy.uam).toBeGreaterThan(0.9);
  expect(accuracy["string-match"]).toBe(0);
  expect(nullSteps.onDeleted.value).toBeGreaterThan(0.9);
  for (const record of unseen.slice(0, 10)) expect((await summarize(model, record)).summary).toBe(record.reference);
});

test("a run that was paused and resumed writes the same bytes as one that was not, and another seed does not", async () => {
  const [whole, pieced, other] = [scratchFolder(), scratchFolder(), scratchFolder()];
  const options = { ...QUICK, valid: syntheticRecords(10, 3) };
  expect((await trainAligner(FEW, { ...options, out: whole })).status).toBe("finished");
  expect(await trainAligner(FEW, { ...options, out: pieced, minutes: 1e-6 })).toMatchObject({
    status: "paused",
    savedStep: 1,
  });
  expect((await trainAligner(FEW, { ...options, out: pieced, ...pausingAfter(10) })).status).toBe("paused");
  await trainAligner(FEW, { ...options, out: pieced });
  expect(contents(pieced)).toEqual(contents(whole));
  await trainAligner(FEW, { ...options, out: other, seed: 1 });
  expect(readJson(join(other, "history.json"))).not.toEqual(readJson(join(whole, "history.json")));
});

test.each([
  ["head-v1", {}],
  ["joint-v2", { joint: true, topLayers: 1, rank: 2 }],
])("a run saved as %s resumes", async (name, settings) => {
  const out = scratchFolder();
  cpSync(fixture("align", name), out, { recursive: true });
  const options = { ...settings, out, base: tiny("t5-summarizer"), epochs: 2, threads: 1, onWarning() {} };
  const { points } = await trainAligner(syntheticRecords(100, 1), options);
  expect(points).toEqual([
    ...readJson(fixture("align", name, "history.json")).points,
    expect.objectContaining({ epoch: 2 }),
  ]);
});

test("training stops when validation gets worse, and keeps the best weights", async () => {
  const [out, shorter] = [scratchFolder(), scratchFolder()];
  const valid = [{ source: "the dog ran near river", reference: "near the river" }];
  const options = { ...QUICK, valid, epochs: 100, learningRate: 0.05, patience: 2 };
  const { status, savedStep, points } = await trainAligner(FEW, { ...options, out });
  const losses = points.filter((point) => point.valid).map(({ step, valid }) => [step, valid.target + valid.source]);
  expect(status).toBe("stopped early");
  expect(losses.at(-3)).toEqual([savedStep, Math.min(...losses.map(([, loss]) => loss))]);
  await trainAligner(FEW, { ...options, out: shorter, ...pausingAfter(savedStep) });
  expect(hashOf(out, "model.safetensors")).toBe(hashOf(shorter, "model.safetensors"));
});

test("a loss that is not finite stops the run and keeps the last good checkpoint", async () => {
  const out = scratchFolder();
  await trainAligner(FEW, { ...QUICK, out, ...pausingAfter(3) });
  const good = contents(out);
  for (const pause of [{}, pausingAfter(1)]) {
    await expect(trainAligner(FEW, { ...QUICK, out, learningRate: 1e38, ...pause })).rejects.toThrow(
      /not finite at step [45]/,
    );
    expect(contents(out)).toEqual(good);
  }
  expect((await trainAligner(FEW, { ...QUICK, out })).status).toBe("finished");
});

test("pairs that cannot be used are counted and skipped", async () => {
  const warnings = [];
  const odd = [
    { source: "dog ran", reference: "hound sprints" },
    { source: "dog ran", reference: " " },
  ];
  const options = { ...QUICK, epochs: 1, uam: false, onWarning: (message) => warnings.push(message) };
  const { points } = await trainAligner([...FEW, ...odd], { ...options, out: scratchFolder() });
  expect(warnings).toEqual([expect.stringMatching(/^1 of 62 .* empty/), expect.stringMatching(/^1 of 62 .* too long/)]);
  expect(points.at(-1)).toMatchObject({ pairs: 60, epoch: 1 });
  expect(Object.keys(points.at(-1).train)).toEqual(["target"]);
  await expect(trainAligner(odd.slice(1), { ...options, out: scratchFolder() })).rejects.toThrow(
    /no usable training pair/,
  );
});

test("a folder with other work in it is left alone", async () => {
  const [out, foreign] = [scratchFolder(), scratchFolder()];
  writeFileSync(join(foreign, "config.json"), "{}");
  await expect(trainAligner(FEW, { ...QUICK, out: foreign })).rejects.toThrow(/is not empty/);
  await trainAligner(FEW, { ...QUICK, out, ...pausingAfter(1) });
  const before = contents(out);
  await expect(trainAligner(FEW.slice(1), { ...QUICK, out })).rejects.toThrow(/differs in its training data/);
  await expect(trainAligner(FEW, { ...QUICK, out, width: 9 })).rejects.toThrow(/width \(8, now 9\)/);
  expect(contents(out)).toEqual(before);
  truncateSync(join(out, "training.safetensors"), 20_000);
  await expect(trainAligner(FEW, { ...QUICK, out })).rejects.toThrow(/cut off or damaged/);
});

test("the paper's size trains and loads", async () => {
  const out = scratchFolder();
  await trainAligner(FEW, { ...QUICK, out, size: "paper", epochs: 1 });
  expect(readJson(join(out, "config.json")).sizes).toMatchObject({ layers: 2, embeddingWidth: 200, tied: false });
  const { links } = await align(await loadTiny(out), FEW[0], { method: "uam" });
  expect(links).toHaveLength(3);
});

test.each(["t5-summarizer", "bart-summarizer"])(
  "a head on %s lowers its loss and leaves what it writes alone",
  async (name) => {
    const out = scratchFolder();
    const { points } = await trainAligner(FEW, {
      out,
      base: tiny(name),
      epochs: 15,
      learningRate: 0.05,
      threads: 1,
      onWarning() {},
    });
    expect(points.at(-1).train.source).toBeLessThan(0.8 * points[0].train.source);
    const [base, headed] = [await loadTiny(name), await loadTiny(out)];
    expect(await summarize(headed, DOCUMENTS[0])).toEqual(await summarize(base, DOCUMENTS[0]));
    const { matrices } = await align(headed, FEW[0], { matrices: true });
    expect(matrices.uam.rows.map(({ kind }) => kind)).toEqual(["word", "word", "word", "null"]);
  },
);

const QUIET = { onWarning() {} };
const JOINT = { base: tiny("t5-summarizer"), joint: true, rank: 4, threads: 1, ...QUIET };

test.each([tiny("t5-summarizer"), tiny("bart-summarizer"), ...ENCODER_DECODERS.map(family)])(
  "joint training of base %# lowers both losses on other pairs, and changes what it writes",
  async (base) => {
    const [out, unseen] = [scratchFolder(), syntheticRecords(8, 2)];
    const { points } = await trainAligner(FEW, { ...JOINT, base, out, valid: unseen, epochs: 3, learningRate: 0.02 });
    for (const loss of ["target", "source"]) expect(points.at(-1).valid[loss]).toBeLessThan(points[0].valid[loss]);
    const [before, after] = [await loadTiny(base, QUIET), await loadTiny(out, QUIET)];
    expect((await summarize(after, unseen[0])).summary).not.toBe((await summarize(before, unseen[0])).summary);

    const { content } = after.frame(unseen[0].source);
    const nulls = content.end - content.start - after.tokenizer.encode(unseen[0].reference).length - 1;
    const { matrices } = await align(after, unseen[0], { matrices: true });
    const kinds = matrices.uam.rows.map(({ kind }) => kind);
    expect(kinds).toEqual(["word", "word", "word", "end", ...Array(nulls).fill("null")]);
  },
);

test("a joint run that was paused and resumed writes the same bytes, and refuses another part of the decoder", async () => {
  const [whole, pieced] = [scratchFolder(), scratchFolder()];
  await trainAligner(FEW, { ...JOINT, out: whole });
  expect((await trainAligner(FEW, { ...JOINT, out: pieced, ...pausingAfter(3) })).status).toBe("paused");
  await expect(trainAligner(FEW, { ...JOINT, out: pieced, topLayers: 1 })).rejects.toThrow(/top layers \(2, now 1\)/);
  await expect(trainAligner(FEW, { ...JOINT, out: pieced, joint: false, rank: undefined })).rejects.toThrow(
    /kind \(joint, now head\)/,
  );
  await trainAligner(FEW, { ...JOINT, out: pieced });
  expect(contents(pieced)).toEqual(contents(whole));
});

test("a head keeps the languages that its base was told", async () => {
  const [out, languages] = [scratchFolder(), { sourceLanguage: "de_DE", summaryLanguage: "es_XX" }];
  const options = { ...QUIET, out, base: family("mbart50"), epochs: 1, threads: 1 };
  await trainAligner(FEW.slice(0, 8), { ...options, ...languages });
  expect((await loadTiny(out)).languages).toEqual(languages);
  await expect(trainAligner(FEW.slice(0, 8), options)).rejects.toThrow(/holds a run that differs/);
});

test("a joint model's base, as its language model, has the weights from before the training", async () => {
  const firstLogProbs = async (name) => {
    const languageModel = await (await loadTiny(name)).companions.languageModel(JOINT.base, {});
    let found = [];
    await languageModel.continuations({ tokens: [13, 14], lengths: [2] }, (logProbs) => {
      found = [...logProbs];
    });
    return found;
  };
  expect(await firstLogProbs(fixture("align", "joint-v2"))).toEqual(await firstLogProbs(JOINT.base));
});

test.each([
  [{ base: undefined }, /`joint` is for the model that `base` names/],
  [{ joint: false }, /`rank` is for training with `joint: true`/],
  [{ topLayers: 3 }, /has 2 layers\. Lower `topLayers`/],
  [{ base: family("smollm") }, /needs a Transformer with an encoder and a decoder/],
  [{ base: fixture("align", "joint-v2") }, /already has UAM's head/],
  [{ maxSourceTokens: 2000 }, /takes at most 1023\. Use `maxSourceTokens: 1023`/],
])("joint training with wrong options %# is refused before anything is written", async (options, message) => {
  const [out, long] = [scratchFolder(), { source: "the dog ran ".repeat(400), reference: "dog" }];
  await expect(trainAligner([long], { ...JOINT, out, ...options })).rejects.toThrow(message);
  expect(readdirSync(out)).toEqual([]);
});
