import { expect, test } from "vitest";
import { fixture, scratchFolder } from "../../../test/support/process.ts";
import { expectScores, loadTiny } from "../../../test/support/tiny.ts";
import { align, alignAll } from "./command.ts";

const LSTM = fixture("align", "lstm-v1");
const pairsOf = ({ links }) => links.map(({ source, summary }) => [source, summary]);

test.each([fixture("align", "head-v1"), "t5-summarizer", "bart-summarizer"])(
  "the default method tells repeated words apart by their neighbours, with %s",
  async (name) => {
    const record = {
      source: "The council met while the mayor and the police left the hall",
      summary: "the police left",
    };
    expect(pairsOf(await align(await loadTiny(name), record))).toEqual([
      [7, 0],
      [8, 1],
      [9, 2],
    ]);
  },
);

test("alignAll aligns each record, goes on past a bad one, and resumes its run folder", async () => {
  const model = await loadTiny("bart-summarizer");
  const records = [
    { id: "a", source: "The mayor left early", summary: "mayor left" },
    { id: "b", source: "The mayor left early", summary: " " },
    { id: "c", source: "Rain closed the road", reference: "road closed" },
  ];
  const options = { method: "string-match", out: scratchFolder() };
  async function run() {
    const outcomes = [];
    for await (const { id, result, error, resumed } of alignAll(model, records, options)) {
      outcomes.push({ id, found: error ?? pairsOf(result).join(" "), resumed });
    }
    return outcomes;
  }
  const expected = [
    { id: "a", found: "1,0 2,1" },
    { id: "b", found: "The summary is empty. Use `generate` to align the model's own." },
    { id: "c", found: "3,0 1,1" },
  ];
  expect(await run()).toEqual(expected);
  expect(await run()).toEqual(expected.map((outcome) => ({ ...outcome, resumed: true })));
});

test("UAM alone gives a repeated word equal columns", async () => {
  const record = { source: "dog near the dog ran", summary: "hound" };
  const { matrices, links } = await align(await loadTiny(LSTM), record, { method: "uam", matrices: true });
  expect(matrices.uam.rows[0].weights[0]).toBe(matrices.uam.rows[0].weights[3]);
  expect(links[0].source).not.toBe(3);
});

test("offsets index the strings, case and punctuation do not hinder a match, and the record's fields stay", async () => {
  const record = { source: " 🍞 Café\n\t“owners” said.", reference: "café  Owners 🍞 left", alignment: [[0, 2]] };
  const result = await align(await loadTiny("bart-summarizer"), record, { method: "string-match" });
  expect(result).toMatchObject({ ...record, aligned: "reference", omitted: [3] });
  expect(pairsOf(result)).toEqual([
    [1, 0],
    [2, 1],
    [0, 2],
  ]);
  const spelt = result.sourceWords.map(({ start, end }) => record.source.slice(start, end));
  expect(spelt).toEqual(["🍞", "Café", "“owners”", "said."]);
});

test("attention is summed over a source word's tokens, and shifted attention is the next step's", async () => {
  const model = await loadTiny(LSTM);
  const record = { source: "the xyz ran near river", summary: "stream hound" };
  const { matrices } = await align(model, record, { matrices: true });
  const summary = model.tokenizer.encode(record.summary).map(({ id }) => id);
  const rows = await model.attention({ input: model.frame(record.source), summary, steps: [0, 1, 2] });
  // "xyz" is spelt in four pieces, its space included.
  const byWord = rows.map(([first, a, b, c, d, ...rest]) => [first, a + b + c + d, ...rest]);
  expectScores(
    matrices.attention.rows.flatMap(({ weights }) => weights),
    byWord.flat(),
  );
  expectScores(
    matrices["shifted-attention"].rows.flatMap(({ weights }) => weights),
    byWord.slice(1).flat(),
  );
});

test("a cut source gives columns only for the words that were read", async () => {
  const warnings = [];
  const model = await loadTiny(LSTM, { maxSourceTokens: 3 });
  const record = { source: "the dog ran near river", summary: "stream hound sprints again" };
  const { truncated, matrices, links, omitted, unreadWords } = await align(model, record, {
    matrices: true,
    onWarning: (text) => warnings.push(text),
  });
  expect([truncated, matrices.uam.columns]).toEqual([true, ["the", "dog", "ran"]]);
  expect(warnings).toEqual([expect.stringContaining("cut to 3 tokens")]);
  const accounted = new Set([...omitted, ...links.map(({ source }) => source)]);
  expect([[...accounted].sort(), unreadWords]).toEqual([[0, 1, 2], 2]);
});

test("the LSTM's gate gradients add up, along the path, to the change from the baseline", async () => {
  const model = await loadTiny(LSTM);
  const [{ ids }, { ids: baseline }] = ["the dog ran near river", "the cat ran near hill"].map(model.frame);
  const summary = model.tokenizer.encode("stream hound").map(({ id }) => id);
  const objectives = summary.map((token, step) => [{ step, token, weight: 1 }]);
  const path = Array.from({ length: 100 }, (_, i) => ({ at: (i + 0.5) / 100, weight: 0.01 }));
  const gradients = await model.gateGradients({ ids, baseline, summary, objectives, layer: "embeddings", path });
  const [own, base] = await model.logProbs([ids, baseline].map((ids) => ({ input: { ids }, summary, steps: [0, 1] })));
  expectScores(
    gradients.map((row) => row.reduce((a, b) => a + b)),
    own.map((logProb, i) => logProb - base[i]),
    0.01,
  );
});

test("a batch's states are those of each query alone", async () => {
  const model = await loadTiny("bart-summarizer");
  const queries = ["a dog", "the council met on Monday"].map((source, i) => ({
    input: model.frame(source),
    summary: [5, 6, 7].slice(i),
    steps: [0, 1, 2].slice(0, 3 - i),
  }));
  for (const [i, rows] of (await model.states(queries)).entries()) {
    const [alone] = await model.states([queries[i]]);
    expectScores(
      rows.flatMap((row) => [...row]),
      alone.flatMap((row) => [...row]),
    );
  }
});
