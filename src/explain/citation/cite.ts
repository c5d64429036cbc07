// Which sentences of the source the model relied on for each of the summary's, found by deleting some and scoring again.
import type { Query } from "../../models/capabilities.ts";
import { type Observer, startTask } from "../../observer.ts";
import { sum } from "../../stats/describe.ts";
import { rounded, type Subject } from "../attribute.ts";
import { type Summary, type SummarySentence, sentencesOf } from "../summary.ts";
import type { Citation } from "./citations.ts";
import { type Design, type Designer, leaveOneOut, type Sampling, shapley, surrogate } from "./design.ts";

export const CITATION_METHODS = { surrogate, shapley, "leave-one-out": leaveOneOut } satisfies Record<string, Designer>;

export type CitationMethod = keyof typeof CITATION_METHODS;

export interface CitationPlan {
  design: Design;
  /** One pass over the whole summary for each of the design's subsets, however often it comes up there. */
  passes: Map<string, Query>;
}

export function planCitations(
  { document, summary }: Subject,
  method: CitationMethod,
  sampling: Sampling,
): CitationPlan {
  const design = CITATION_METHODS[method]([...document.sentences.keys()], sampling);
  const steps = [...summary.keys()];
  const passes = new Map<string, Query>();
  for (const subset of design.subsets) {
    if (!passes.has(`${subset}`)) passes.set(`${subset}`, { input: document.abridged(subset), summary, steps });
  }
  return { design, passes };
}

/** Without their line breaks, whose probability says how the model lays out a summary, and not what it read. */
export function sentencesToCite(summary: Summary): SummarySentence[] {
  const breaksLine = summary.tokens.map(({ start, end }) => /[\r\n]/.test(summary.text.slice(start, end)));
  return sentencesOf(summary).map(({ steps, ...span }) => ({
    ...span,
    steps: steps.filter((step) => !breaksLine[step]),
  }));
}

export async function cite(
  { model }: Subject,
  { design, passes }: CitationPlan,
  sentences: readonly SummarySentence[],
  observer: Observer,
): Promise<Citation[]> {
  const answers = await model.logProbs([...passes.values()], startTask(observer, "citing"));
  const byKey = new Map([...passes.keys()].map((key, i) => [key, answers[i]]));
  const bySubset = design.subsets.map((subset) => byKey.get(`${subset}`) as number[]);
  return sentences.map(({ start, end, steps }) => {
    const logProbs = bySubset.map((byStep) => sum(steps.map((step) => byStep[step])));
    return { start, end, scores: design.scores(logProbs, steps.length).map(rounded) };
  });
}
