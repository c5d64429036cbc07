// Against Transformers on the tiny checkpoints (bench/fixtures/tiny_checkpoints.py).
import { expect, test } from "vitest";
import { readLines } from "../../test/support/process.ts";
import { DOCUMENTS, expectScores, loadTiny, tiny } from "../../test/support/tiny.ts";
import { mean } from "../stats/describe.ts";
import { factsOf } from "./facts.ts";
import { ALL_ANALYSES, scoreSummaries } from "./findings.ts";
import { modelFeatures } from "./model-features.ts";
import { readSource, readSummary } from "./passage.ts";

const [FERRY] = DOCUMENTS;
const OTHER = "Engineers expect a repair. A boat will carry cars.";

test.each(["bart-summarizer+gpt2", "t5-summarizer+t5-pretrained"])("%s, among other summaries", async (pair) => {
  const [{ decisions }] = readLines(tiny(`${pair}.jsonl`));
  const summarizer = await loadTiny(pair.split("+")[0]);
  const lm = await summarizer.companions.languageModel(tiny(pair.split("+")[1]), {});
  // Transformers read the source with its line breaks, which are as long as the spaces that replace them.
  const source = { ...(await readSource(FERRY.source)), text: FERRY.source };
  const summaries = [OTHER, FERRY.summary, OTHER].map((text) => readSummary(text, source));
  const all = await scoreSummaries({ summarizer, lm, ...ALL_ANALYSES }, source, summaries, {});
  const [summary, findings] = [summaries[1], all[1]];
  expect(all[2]).toEqual(all[0]);

  for (const name of ["full", "empty", "lm"]) {
    expectScores(
      findings.tokens.map((token) => token[name].logProb),
      decisions.map(({ p }) => Math.log(p[name])),
      2e-4,
    );
  }
  for (const name of ["empty", "lm"]) {
    expectScores(
      findings.tokens.map((token) => token[name].distance),
      decisions.map(({ distance }) => distance[name]),
    );
  }
  expect(summary.sentences[0].closest[0]).toBe(0);
  expectScores(
    findings.probes.map(({ logProb }) => logProb),
    decisions.map(({ sentenceP }) => Math.log(sentenceP[0])),
    2e-4,
  );

  const wanted = {
    "model.likelihood": mean(decisions.map(({ p }) => Math.log(p.full))),
    "model.likelihoodWithoutSource": mean(decisions.map(({ p }) => Math.log(p.empty))),
    "model.likelihoodOfLm": mean(decisions.map(({ p }) => Math.log(p.lm))),
    "model.probeLikelihood": mean(decisions.map(({ sentenceP }) => Math.log(sentenceP[0]))),
    "model.modeCT": mean(decisions.map(({ mode }) => Number(mode === "CT"))),
    "model.modeLM": mean(decisions.map(({ mode }) => Number(mode === "LM"))),
  };
  const features = await modelFeatures({ source, summary, findings }, Object.keys(wanted), { lm: lm.name });
  expectScores(Object.values(features), Object.values(wanted), 2e-4);

  // The words share out every token but the full stop.
  const words = await factsOf({ source, summary, findings });
  const total = decisions.slice(0, -1).reduce((sum, { p }) => sum + Math.log(p.full), 0);
  expect(words.reduce((sum, { full }) => sum + full.logProb, 0)).toBeCloseTo(total, 2);
  expect(words.slice(1, 5).map(({ links }) => links.aligned.word)).toEqual([1, 2, 3, 4]);
});
