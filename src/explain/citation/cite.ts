// Which sentences of the source the model relied on for each of the summary's, found by deleting some and scoring again.

import { announce } from "../../models/estimate.ts";
import { operationsOfQueries } from "../../models/runtime/cost.ts";
import { type Observer, startTask } from "../../observer.ts";
import { sumOver } from "../../stats/describe.ts";
import { rounded, type Subject } from "../attribute.ts";
import { type Summary, type SummarySentence, sentencesOf } from "../summary.ts";
import type { Cited } from "./citations.ts";
import { type Designer, leaveOneOut, shapley, surrogate } from "./design.ts";

export const CITATION_METHODS = { surrogate, shapley, "leave-one-out": leaveOneOut } satisfies Record<string, Designer>;

export type CitationMethod = keyof typeof CITATION_METHODS;

/** Nothing is cited without a method. */
export async function cite(
  { model, document }: Subject,
  written: Summary,
  { citeMethod, citeAblations, seed }: { citeMethod?: CitationMethod; citeAblations?: number; seed: number },
  observer: Observer,
): Promise<Cited> {
  if (!citeMethod || !citeAblations) return {};
  const design = CITATION_METHODS[citeMethod]([...document.sentences.keys()], { ablations: citeAblations, seed });
  const summary = written.tokens.map(({ id }) => id);
  // One pass over the whole summary serves a subset, however often the design has it.
  const distinct = [...new Map(design.subsets.map((subset) => [`${subset}`, subset])).values()];
  const passes = distinct.map((subset) => ({ input: document.abridged(subset), summary, steps: [...summary.keys()] }));
  await announce(model, "Citing", operationsOfQueries(model, passes), observer);
  const answers = await model.logProbs(passes, startTask(observer, "citing"));
  const byKey = new Map(distinct.map((subset, i) => [`${subset}`, answers[i]]));
  const bySubset = design.subsets.map((subset) => byKey.get(`${subset}`) as number[]);
  const citations = sentencesToCite(written).map(({ start, end, steps }) => {
    const logProbs = bySubset.map((byStep) => sumOver(steps, (step) => byStep[step]));
    return { start, end, scores: design.scores(logProbs, steps.length).map(rounded) };
  });
  return { citations };
}

/** Without their line breaks, whose probability says how the model lays out a summary, and not what it read. */
export function sentencesToCite(summary: Summary): SummarySentence[] {
  const breaksLine = summary.tokens.map(({ start, end }) => /[\r\n]/.test(summary.text.slice(start, end)));
  return sentencesOf(summary).map(({ steps, ...span }) => ({
    ...span,
    steps: steps.filter((step) => !breaksLine[step]),
  }));
}
