// Expected values are bert-score's (bench/fixtures/tiny_bertscore.py).
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createScorer, scoreAll } from "../../src/index.ts";
import { ModelPool } from "../../src/models/pool.ts";
import { bertScoreSettings } from "../../src/quality/bertscore/settings.ts";
import { TokenSimilarity } from "../../src/scoring/similarity.ts";
import { openEncoder, tinyEncoder } from "../support/encoders.ts";
import { parseLines, scratchFolder, sumscope } from "../support/process.ts";
import { expected, toLines } from "../support/quality.ts";

const { records, runs } = expected("bertscore");
const ROBERTA = { encoder: tinyEncoder("roberta"), encoderLayer: 3 };
const FLAGS = [
  "--metrics",
  "bertscore",
  "--encoder",
  ROBERTA.encoder,
  "--encoder-layer",
  "3",
  "--threads",
  "1",
  "--profile",
  "rouge155",
];
const withIdf = runs.find(({ family, options }) => family === "roberta" && options.idf).scores;

const figuresOf = ({ scores: { bertscore } }) => [bertscore.precision, bertscore.recall, bertscore.f1];
const near = (rows) => rows.map((row) => row.map((value) => expect.closeTo(value, 4)));

async function score(input, options) {
  const [scores, warnings] = [[], []];
  const onWarning = (message) => warnings.push(message);
  for await (const { result, error } of scoreAll(input, {
    metrics: ["bertscore"],
    // A named profile cuts long texts, as bert-score does.
    profile: "rouge155",
    threads: 1,
    onWarning,
    ...options,
  })) {
    scores.push(error ?? figuresOf(result));
  }
  return { scores, warnings };
}

test.each(runs)(
  "$family as $name with $options gives bert-score's figures",
  async ({ family, name, options, scores }) => {
    const encoder = join(scratchFolder(), name);
    cpSync(tinyEncoder(family), encoder, { recursive: true });
    expect((await score(records, { encoder, ...options })).scores).toEqual(near(scores));
  },
);

test("a shard's IDF is that of the whole input, even from a pipe", async () => {
  const args = ["score", "-", ...FLAGS, "--idf", "--json", "--shard", "2/2"];
  const { stdout, stderr } = await sumscope(args, { input: toLines(records.map((record, id) => ({ id, ...record }))) });
  const results = parseLines(stdout);
  expect(results, stderr).toHaveLength(records.length / 2);
  expect(results.map(figuresOf)).toEqual(near(results.map(({ id }) => withIdf[id])));
});

test("a record that cannot be scored fails alone, and adds nothing to the IDF", async () => {
  const { scores } = await score([{ references: ["The ferry."] }, ...records], { ...ROBERTA, idf: true });
  expect(scores).toEqual([expect.stringContaining('no "summary"'), ...near(withIdf)]);
});

test("IDF from one reference weighs its tokens equally, with a warning", async () => {
  const one = [{ summary: records[0].summary, reference: records[0].references[0] }];
  const [plain, { scores, warnings }] = [await score(one, ROBERTA), await score(one, { ...ROBERTA, idf: true })];
  expect(scores[0].every(Number.isFinite)).toBe(true);
  expect(scores[0][1]).toBe(plain.scores[0][1]);
  expect(scores[0][0]).not.toBe(plain.scores[0][0]);
  expect(warnings).toEqual([expect.stringContaining("IDF needs many different references")]);
});

test("each cut text and a guessed layer get a warning", async () => {
  expect((await score(records, { encoder: ROBERTA.encoder })).warnings).toEqual([
    expect.stringContaining("layer 2 of 3 is used"),
    expect.stringMatching(/7.*only the first 128 tokens of the summary/),
    expect.stringMatching(/8.*only the first 128 tokens of a reference/),
  ]);
});

test("by default the whole of a long text counts, and a short one scores as in bert-score", async () => {
  const options = { ...ROBERTA, profile: undefined };
  const reference = "The old dam held through the night. ".repeat(20);
  const endings = ["", "Pirates sank two yachts near Malta. ".repeat(20), "Pirates sank. ".repeat(5000)];
  const long = endings.map((ending) => ({ reference, summary: reference + ending }));
  const [whole, cut] = [await score(long, options), await score(long.slice(0, 2), ROBERTA)];
  expect(cut.scores).toEqual(
    near([
      [1, 1, 1],
      [1, 1, 1],
    ]),
  );
  expect(whole).toEqual({
    scores: [...near([[1, 1, 1]]), expect.any(Array), expect.stringContaining("up to 10000")],
    warnings: [],
  });
  expect(whole.scores[1][0]).toBeLessThan(0.99);
  expect((await score(records.slice(0, 2), { ...options, encoderLayer: 2 })).scores).toEqual(
    near(runs[0].scores.slice(0, 2)),
  );
});

test("the default model is for English, and refuses another script", async () => {
  const cwd = scratchFolder();
  cpSync(ROBERTA.encoder, join(cwd, "FacebookAI", "roberta-large"), { recursive: true });
  const input = toLines([{ summary: "Паром больше не ходит.", reference: "Паром отменили." }]);
  const { status, stderr } = await sumscope(["score", "-", "--metrics", "bertscore", "--encoder-layer", "1"], {
    input,
    cwd,
  });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/not in Latin letters.*roberta-large.* Set --lang/)]);
});

test("the table of systems has it, and the signature says how it was worked out", async () => {
  const systems = records.slice(0, 4).map((record, i) => ({ ...record, system: `s${i % 2}`, topic: i >> 1 }));
  const { stdout, stderr } = await sumscope(["score", "-", ...FLAGS, "--idf"], { input: toLines(systems) });
  expect(stdout, stderr).toMatch(/bertscore[\s\S]*s1/);
  expect(stdout).toMatch(/Signature: encoder:.*roberta@weights-\w+\+config-\w+\|bertscore:L3_idf_version=0\.3\.13\|/);
});

test.each([
  [{}, "FacebookAI/roberta-large", 17],
  [{ lang: "zh" }, "google-bert/bert-base-chinese", 8],
  [{ lang: "DE" }, "google-bert/bert-base-multilingual-cased", 9],
  [{ encoder: "FacebookAI/roberta-base@refs/pr/1" }, "FacebookAI/roberta-base@refs/pr/1", 10],
  [{ encoder: "/home/a@b/distilbert-base-uncased/" }, "/home/a@b/distilbert-base-uncased/", 5],
])("%j means %s at layer %i", (options, encoder, layer) => {
  expect(bertScoreSettings(options)).toMatchObject({ encoder, layer });
});

test.each([
  [{ ...ROBERTA, rescale: true }, /no baseline for layer 3 of .* in "en".* roberta-large/],
  [{ ...ROBERTA, encoderLayer: 4 }, /has no layer 4/],
  [{ ...ROBERTA, encoderLayer: -1 }, /must be a whole number/],
  [{ encoder: "klue/roberta-large", rescale: true }, /no baseline for klue/],
  [{ lang: "english" }, /two letters/],
  [{ metrics: ["rouge1"], idf: true }, /No metric here uses `idf`/],
])("%j is refused", async (options, message) => {
  await expect(score(records, options)).rejects.toThrow(message);
});

test("a scorer cannot wait for it", () => {
  expect(() => createScorer({ metrics: ["bertscore"] }).score(records[0])).toThrow("Use scoreAll");
});

test.each([
  [1e9, [4]],
  [1, [3, 3, 2]],
])("with %i bytes, expected texts are read in batches of %j, and again once forgotten", async (memory, batches) => {
  const [encoder, pool] = [await openEncoder(ROBERTA.encoder), await ModelPool.open({ threads: 1, memory })];
  onTestFinished(pool.dispose);
  const run = vi.spyOn(encoder, "run");
  const similarity = new TokenSimilarity(encoder, 1, pool, (text) => [encoder.tokenize(text)]);
  const groups = [
    ["a", "b", "c"],
    ["d", "b", "c"],
    ["a", "b", "b"],
  ];
  for (const texts of groups) similarity.expect(texts);
  for (const texts of groups) expect((await similarity.compare(texts)).matrices).toHaveLength(2);
  expect(run.mock.calls.map(([inputs]) => inputs.length)).toEqual(batches);
});

test("a stream gets each result before it must give the next record, and the same as in a batch", async () => {
  const scores = [];
  async function* stream() {
    for (const [i, record] of records.entries()) {
      expect(scores).toHaveLength(i);
      yield record;
    }
  }
  const options = {
    metrics: ["bertscore"],
    ...ROBERTA,
    encoderLayer: 2,
    profile: "rouge155",
    threads: 1,
    onWarning() {},
  };
  for await (const { result } of scoreAll(stream(), options)) scores.push(figuresOf(result));
  expect(scores).toEqual(near(runs[0].scores));
});
