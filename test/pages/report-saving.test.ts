// What is saved equals what is shown, in every view of every kind of report.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { compareRuns, writeReport } from "../../src/index.ts";
import { browserTest, MARKUP, openReport } from "../support/browser.ts";
import { writePair, writeRun } from "../support/compare.ts";
import { CHECKER } from "../support/ground.ts";
import { fixture, readJson, scratchFolder, sumscope } from "../support/process.ts";
import { inventTask, toLines } from "../support/quality.ts";
import { CHECKED, COVERED, EXPLAINED, spanOf } from "../support/review.ts";
import { expectSavedAsShown } from "../support/saving.ts";
import { MODEL_FLAGS } from "../support/serving.ts";
import { syntheticRecords } from "../support/synthetic.ts";
import { DOCUMENTS, tiny } from "../support/tiny.ts";

const byCommand = (args, records) => async (folder) => {
  expect(await sumscope([...args, "--out", folder], { input: toLines(records) })).toMatchObject({ status: 0 });
};
const byHand = (command, results) => (folder) => writeReport(writeRun(folder, ".", results, { command }));

const LSTM = ["--model", fixture("align", "lstm-v1"), "--threads", "1"];
const ofSystems = (systems, recordOf) => systems.map((system, i) => ({ id: "same", system, ...recordOf(i) }));

/** Its first sentence is too long for one line of a quotation. */
function withLongQuotation({ source, documents: _, sentences, claims, ...result }) {
  const first = { start: 0, end: spanOf(source, MARKUP).start - 2 };
  return {
    ...result,
    source,
    ...(claims && { claims: claims.map((claim) => ({ ...claim, evidence: [first] })) }),
    ...(sentences && {
      sentences: [first, ...sentences.slice(-2)],
      decisions: result.decisions.map(({ sentenceP: __, ...decision }) => decision),
      citations: result.citations.map((citation) => ({ ...citation, scores: [5, 0.01, -1] })),
    }),
  };
}

/** How to make each run, and some of what its walk must have come by. */
const RUNS = {
  explain: {
    async make(folder) {
      const flags = ["--method", "attention,occlusion", "--cite", "--pairs", "0"];
      const { source, summary } = readJson(tiny("sentences.json"));
      await byCommand(["explain", ...MODEL_FLAGS, ...flags], [DOCUMENTS[0], { source, summary }])(folder);
      writeFileSync(join(folder, "corpus.txt"), DOCUMENTS[0].summary);
      await sumscope(["faithfulness", folder, "--threads", "1", "--sample", "2"]);
      await sumscope(["trace", folder, "--corpus", join(folder, "corpus.txt"), "--mode", "CT"]);
    },
    has: ["Document: Source as CSV", "Document: Summary as LaTeX", "Faithfulness: Remove tokens as CSV"],
  },
  "explain --cite": { make: byHand("explain", [withLongQuotation(EXPLAINED)]), has: ["Document: Summary as SVG"] },
  compare: {
    make: (folder) => compareRuns(...writePair(scratchFolder(), { id: MARKUP }), { out: folder, onWarning() {} }),
    has: ["Mode changes as CSV"],
  },
  "ground and cover": {
    make: byHand(
      "cover",
      ofSystems(["ours", MARKUP], (i) => ({ ...withLongQuotation(CHECKED), ...COVERED, coverage: 0.4 + i / 4 })),
    ),
    has: ["Claims as SVG", "Claims as CSV"],
  },
  review: {
    make: byCommand(
      ["review", "-", ...CHECKER],
      [1, 2, 3, 4, 5, 6, 7, 8].flatMap((day) =>
        ofSystems(["old", MARKUP], (i) => ({
          id: `day-${day}`,
          source: `The ferry stops on day ${day}. Repairs take weeks.`,
          summary: ["The ferry stops. Repairs take weeks.", "Zebras will run."][i],
          keyFacts: ["Repairs take weeks."],
        })),
      ),
    ),
    has: ["Verdict: Against the baseline as LaTeX", "Verdict: Systems as CSV"],
  },
  score: {
    make: byCommand(["score"], inventTask().slice(0, 36)),
    has: ["Systems: Systems as LaTeX", "Against human scores: System means against human scores as CSV"],
  },
  fit: {
    make: byCommand(["fit", "--target", "responsiveness", "--features", "R1,R2", "--repeats", "2"], inventTask()),
    has: ["Predictor: Held-out correlations as LaTeX"],
  },
  correlate: {
    make: byCommand(
      ["correlate"],
      [1, 3, 2, 5, 4].map((n, i) => ({ system: n, scores: { rouge1: { f1: n } }, judge: i, human: { overall: n } })),
    ),
    has: ["Metrics: Metrics as CSV"],
  },
  "align run": {
    make: byCommand(
      ["align", "run", ...LSTM, "--method", "uam"],
      ofSystems(["ours", "theirs"], () => ({ source: "the dog ran today near river" })),
    ),
    has: ["Alignment: Links as CSV", "Alignment: UAM as SVG"],
  },
  "align eval": {
    make: byCommand(["align", "eval", ...LSTM], syntheticRecords(6, 7)),
    has: ["Alignment methods as CSV"],
  },
  "align train": {
    make: byCommand(["align", "train", "--width", "16", "--epochs", "2", "--threads", "1"], syntheticRecords(40, 1)),
    has: ["Training: Source loss as CSV"],
  },
};

browserTest.for(Object.keys(RUNS))("each CSV, LaTeX and SVG of %s holds what the screen shows", async (name) => {
  const folder = scratchFolder();
  await RUNS[name].make(folder);
  const compared = await expectSavedAsShown(await openReport(folder, "", { viewport: { width: 1280, height: 800 } }));
  expect(compared).toEqual(expect.arrayContaining(RUNS[name].has.map((each) => expect.stringContaining(each))));
});
