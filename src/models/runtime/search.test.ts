import { expect, test } from "vitest";
import { readJson } from "../../../test/support/process.ts";
import { DOCUMENTS, loadTiny, tiny } from "../../../test/support/tiny.ts";
import { search } from "./search.ts";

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

test("greedy search tells close logits apart, however long the summary", async () => {
  // Token 1 leads by 1e-4, which 32 bits cannot hold beside a total in the thousands.
  const model = async () => [Float32Array.of(30, 30.0001, 0)];
  const { generation } = await loadTiny("t5-summarizer");
  const settings = { ...generation, numBeams: 1, maxLength: 301, noRepeatNgramSize: 0, endTokens: [2] };
  expect(await search(model, [0], settings)).toEqual(Array(300).fill(1));
});

test("of two tokens that tie, search takes the lower id", async () => {
  const model = async (sequences) => sequences.map(() => Float32Array.of(-3, -1, -1, -9));
  const { generation } = await loadTiny("t5-summarizer");
  for (const numBeams of [1, 2]) {
    const settings = { ...generation, numBeams, maxLength: 4, noRepeatNgramSize: 0, endTokens: [3] };
    expect(await search(model, [0], settings)).toEqual([1, 1, 1]);
  }
});
