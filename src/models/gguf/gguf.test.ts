// The files are two of the tiny checkpoints, as bench/fixtures/gguf_file.py writes them. Transformers ran those.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { expectedOf, family } from "../../../test/support/families.ts";
import { fixture, scratchFolder } from "../../../test/support/process.ts";
import { DOCUMENTS, loadTiny } from "../../../test/support/tiny.ts";
import { explain, loadSummarizer, summarize } from "../../index.ts";

const gguf = (name) => fixture("gguf", `${name}.gguf`);
const QUIET = { onWarning() {} };
const QUICK = { ...QUIET, cite: false, probe: false };
const SHORT = { source: "The ferry left. It rained.", summary: "The ferry." };

function expectClose(actual, expected, tolerance) {
  expect(actual).toHaveLength(expected.length);
  expect(Math.max(...expected.map((value, i) => Math.abs(actual[i] - value)))).toBeLessThan(tolerance);
}
const logs = (probabilities) => probabilities.map(Math.log);

function fileOf(bytes) {
  const path = join(scratchFolder(), "model.gguf");
  writeFileSync(path, bytes);
  return path;
}

function setVariable(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

describe.each(["smollm", "llama2"])("%s", (name) => {
  const expected = expectedOf(name);

  test("gives Transformers' ids, probabilities, distances and probes", async () => {
    const model = await loadTiny(gguf(name));
    const options = { ...QUIET, allDecisions: true, cite: false, pairs: 0 };
    const { sourceTokens, decisions } = await explain(model, DOCUMENTS[1], options);
    const { sourceIds, summaryIds, p, distance, sentenceP } = expected.documents[1];
    const each = (read) => decisions.map(read);
    expect(sourceTokens.map(({ token }) => token)).toEqual(sourceIds);
    expect(each(({ token }) => token)).toEqual(summaryIds);
    for (const key in p) expectClose(logs(each((decision) => decision.p[key])), logs(p[key]), 0.02);
    for (const key in distance)
      expectClose(
        each((decision) => decision.distance[key]),
        distance[key],
        0.005,
      );
    for (const [i, values] of sentenceP.entries()) {
      expectClose(logs(each((decision) => decision.sentenceP[i])), logs(values), 0.02);
    }
  });

  test("places every token as the checkpoint does, and reads a control token's spelling as text", async () => {
    const [model, checkpoint] = await Promise.all([gguf(name), family(name)].map((each) => loadTiny(each)));
    const parts = [
      "The",
      " ferry",
      " ",
      "\n",
      "é",
      "e\u0301",
      "🍞",
      "👩‍👧",
      "東京",
      "12",
      "'s",
      "\0",
      "</s>",
      "<|im_end|>",
    ];
    const texts = fc.array(fc.constantFrom(...parts), { maxLength: 10 }).map((each) => each.join(""));
    const property = fc.property(texts, (text) => {
      expect(model.frame(text)).toEqual(checkpoint.frame(text));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test.each([1, 3])("writes the checkpoint's summary with %i beam(s)", async (numBeams) => {
    const options = { numBeams, maxLength: 9, repetitionPenalty: 1, noRepeatNgramSize: 2 };
    const written = async (path) => (await summarize(await loadTiny(path), SHORT, options)).summaryTokens;
    const own = await written(gguf(name));
    expect(own.length).toBeGreaterThan(3);
    expect(own).toEqual(await written(family(name)));
  });
});

test("cites by default, and its citations and occlusion are the checkpoint's", async () => {
  const options = { ...QUIET, methods: ["occlusion"], allDecisions: true, focus: [{ text: "ferry", against: "rain" }] };
  const own = await explain(await loadTiny(gguf("smollm")), SHORT, options);
  const same = { ...options, cite: true, occlude: "replace", lm: family("smollm") };
  const theirs = await explain(await loadTiny(family("smollm")), SHORT, same);
  const scoresOf = ({ citations, decisions, focus }) => [
    ...citations.flatMap(({ scores }) => scores),
    ...[...decisions, ...focus].flatMap(({ attribution }) => attribution.occlusion),
  ];
  expectClose(scoresOf(own), scoresOf(theirs), 0.01);
  expect(Math.max(...scoresOf(own).map(Math.abs))).toBeGreaterThan(0.05);
});

test("a token that ends the text is scored like any other", async () => {
  const scored = async (path) => {
    const model = await loadTiny(path);
    const summary = [40, model.tokenizer.idOf("<|im_end|>"), 41];
    return (await model.logProbs([{ input: model.frame("a"), summary, steps: [2, 0, 1] }]))[0];
  };
  expectClose(await scored(gguf("smollm")), await scored(family("smollm")), 0.02);
});

test("a record's result depends on no other, before it or at the same time", async () => {
  const model = await loadTiny(gguf("smollm"));
  const explained = (record) => explain(model, record, { ...QUIET, citeAblations: 4, allDecisions: true, pairs: 0 });
  const alone = await explained(SHORT);
  const other = { ...SHORT, source: "The ferry left. It snowed." };
  expect((await Promise.all([other, SHORT].map(explained)))[1]).toEqual(alone);
});

test("either kind of model is the other's language model", async () => {
  const distances = async (model, lm) =>
    (await explain(await loadTiny(model), SHORT, { ...QUICK, methods: [], lm })).decisions.map((d) => d.distance.lm);
  const expected = await distances(family("smollm"), family("smollm"));
  expectClose(await distances(gguf("smollm"), family("smollm")), expected, 0.005);
  expectClose(await distances(family("smollm"), gguf("smollm")), expected, 0.005);
});

test.each([
  [{ methods: ["attention"] }, "In place of attention"],
  [{ methods: ["lead", "integrated-gradients"] }, "In place of integrated-gradients"],
  [{ methods: ["occlusion"], occlude: "hide" }, "cannot hide a token"],
])("%j is refused before any work", async (options, message) => {
  const onProgress = vi.fn();
  await expect(explain(await loadTiny(gguf("smollm")), SHORT, { ...options, onProgress })).rejects.toThrow(message);
  expect(onProgress).not.toHaveBeenCalled();
});

test("a summary that does not fit after its source is refused, and not read without its beginning", async () => {
  const record = { source: "a ".repeat(500), summary: "b ".repeat(200) };
  await expect(explain(await loadTiny(gguf("smollm")), record, QUICK)).rejects.toThrow(/takes 512\. Lower/);
});

describe("a file", () => {
  const bytes = readFileSync(gguf("smollm"));
  const changed = (from, to) => Buffer.from(bytes.toString("latin1").replaceAll(from, to), "latin1");

  test.each([4, 20, 600, 9000, bytes.length - 5000, bytes.length - 40])(
    "that is cut at byte %i says so",
    async (end) => {
      await expect(loadTiny(fileOf(bytes.subarray(0, end)))).rejects.toThrow(/model\.gguf is cut off or damaged/);
    },
  );

  test.each([
    ["is empty", "", "is not a GGUF file"],
    ["is a web page", "<!doctype html>", "is not a GGUF file"],
    ["has an unknown architecture", changed("llama", "camel"), /cannot load .*unknown model architecture: 'camel'/],
    ["is an encoder's", changed("gpt2", "bert"), "is no decoder-only language model"],
  ])("that %s is refused", async (_, content, message) => {
    await expect(loadTiny(fileOf(content))).rejects.toThrow(message);
  });

  test("that is missing is not looked for on the Hub", async () => {
    await expect(loadTiny("models/absent.gguf")).rejects.toThrow("There is no file models/absent.gguf");
  });

  test("that is too large for the memory is refused", async () => {
    setVariable("SUMSCOPE_MEMORY_GB", "0.50001");
    await expect(loadTiny(gguf("smollm"))).rejects.toThrow(/smollm\.gguf needs about 0\.5 GB of memory/);
  });

  test("keeps its revision when it moves, and not when its template or a weight changes", async () => {
    const weight = Buffer.from(bytes).fill(1, bytes.length - 40, bytes.length - 36);
    const paths = [gguf("smollm"), ...[bytes, changed("Be brief", "Be brisk"), weight].map(fileOf)];
    const [first, moved, ...others] = await Promise.all(paths.map(async (path) => (await loadTiny(path)).revision));
    expect(moved).toBe(first);
    expect(others).not.toContain(first);
  });
});

describe("Ollama's model", () => {
  function pull(manifest, ...kinds) {
    const store = scratchFolder();
    const hex = createHash("sha256")
      .update(readFileSync(gguf("smollm")))
      .digest("hex");
    cpSync(gguf("smollm"), join(store, "blobs", `sha256-${hex}`));
    const layers = kinds.map((kind) => ({
      mediaType: `application/vnd.ollama.image.${kind}`,
      digest: `sha256:${hex}`,
    }));
    const path = join(store, "manifests", manifest);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify({ schemaVersion: 2, layers }));
    setVariable("OLLAMA_MODELS", store);
  }
  const load = async (name, options) => {
    const model = await loadSummarizer(name, { threads: 1, ...options });
    onTestFinished(model.dispose);
    return model;
  };

  test.each([
    ["smollm2", "registry.ollama.ai/library/smollm2/latest"],
    ["me/tuned:1.7b-q4_K_M", "registry.ollama.ai/me/tuned/1.7b-q4_K_M"],
    ["hf.co/Owner/Tuned-GGUF:Q8_0", "hf.co/Owner/Tuned-GGUF/Q8_0"],
  ])("%s is found", async (name, manifest) => {
    pull(manifest, "license", "model");
    expect((await load(`ollama:${name}`)).revision).toBe((await loadTiny(gguf("smollm"))).revision);
  });

  test("that is absent, or more than its file, says so", async () => {
    pull("registry.ollama.ai/library/tuned/latest", "model", "adapter");
    await expect(load("ollama:tuned")).rejects.toThrow("has an ADAPTER");
    await expect(load("ollama:tuned:3b")).rejects.toThrow('Run "ollama pull tuned:3b"');
    await expect(load("ollama:../tuned")).rejects.toThrow('is no name that "ollama list" shows');
    pull("registry.ollama.ai/library/tuned/latest", "model", "system");
    const onWarning = vi.fn();
    await load("ollama:tuned", { onWarning });
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining("SYSTEM"));
  });
});
