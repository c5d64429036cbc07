import { expect, onTestFinished, test, vi } from "vitest";
import { DOCUMENTS, expectScores, loadTiny } from "../../../test/support/tiny.ts";
import { Decoder } from "./decoder.ts";
import { Encoder } from "./encoder.ts";

function spyOn(type, method) {
  const spy = vi.spyOn(type.prototype, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

const queryOf = (input, summary) => ({ input, summary, steps: [...summary.keys()] });

test.each(["bart-summarizer", "t5-summarizer"])(
  "%s encodes inputs with unlike summaries in one batch",
  async (name) => {
    const model = await loadTiny(name);
    const queries = ["The ferry sank.", "A ferry sank at noon.", "It rained."].flatMap((source, i) =>
      [
        [5, 6, 7, 8],
        [9, 10 + i],
        [5, 6, 11],
      ]
        .slice(i)
        .map((summary) => queryOf(model.frame(source), summary)),
    );
    const encode = spyOn(Encoder, "encode");
    const together = await model.logProbs(queries);
    expect(encode.mock.calls.map(([inputs]) => inputs.length)).toEqual([3]);
    for (const [i, query] of queries.entries()) expectScores(together[i], (await model.logProbs([query]))[0], 1e-4);
  },
);

test("attention comes from the pass that scored the summary, and from no other summary's", async () => {
  const [model, fresh] = [await loadTiny("bart-summarizer"), await loadTiny("bart-summarizer")];
  const query = queryOf(model.frame(DOCUMENTS[0].source), [5, 6, 7, 8]);
  const asked = [query, { ...query, summary: [5, 9, 7, 8] }].map((each) => ({ ...each, steps: [2, 1] }));
  await model.logProbs([query]);
  const force = spyOn(Decoder, "force");
  const found = [await model.attention(asked[0]), await model.attention(asked[1])];
  expect(force).toHaveBeenCalledTimes(1);
  for (const [i, each] of asked.entries()) {
    for (const [step, row] of (await fresh.attention(each)).entries())
      expectScores([...found[i][step]], [...row], 1e-4);
  }
});
