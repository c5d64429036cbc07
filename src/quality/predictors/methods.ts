import { groupBy, mean } from "../../stats/describe.ts";
import type { Cell } from "../../stats/grid.ts";
import { canonical } from "../../stats/regression/canonical.ts";
import { nonNegative } from "../../stats/regression/non-negative.ts";
import type { Observation, Regression } from "../../stats/regression/problem.ts";
import { ridge } from "../../stats/regression/ridge.ts";
import { robust } from "../../stats/regression/robust.ts";

/** One summary's features and human scores. */
export interface Judged extends Cell, Observation {}

export interface Method {
  title: string;
  /** Conroy and his co-authors' methods choose a subset of the features. Ours shrink all the weights instead. */
  published: boolean;
  regression: Regression;
  /** What the regression is fitted to. */
  observe(summaries: readonly Judged[]): Observation[];
}

export const METHODS = {
  robust: { title: "robust regression on system means", published: true, regression: robust, observe: systemMeans },
  nnls: {
    title: "non-negative least squares on system means",
    published: true,
    regression: nonNegative,
    observe: systemMeans,
  },
  cca: { title: "canonical correlation on system means", published: true, regression: canonical, observe: systemMeans },
  "system-ridge": {
    title: "ridge regression on system means",
    published: false,
    regression: ridge(0.1),
    observe: systemMeans,
  },
  "summary-ridge": {
    title: "ridge regression on single summaries",
    published: false,
    regression: ridge(0.01),
    observe: withoutTopicEffects,
  },
} satisfies Record<string, Method>;

export type MethodName = keyof typeof METHODS;

export const METHOD_NAMES = Object.keys(METHODS) as MethodName[];

interface SubmittedRun {
  method: MethodName;
  targets: string[];
  initial: string;
  update: string;
}

/** The feature sets of CLASSY's runs in TAC 2010's NO MODELS task. We have none of their weights. */
export const SUBMITTED_RUNS: Record<string, SubmittedRun> = {
  14: { method: "nnls", targets: ["responsiveness"], initial: "R2 Lo1 Lsl", update: "R2 R5 RL Lo1" },
  19: {
    method: "robust",
    targets: ["responsiveness"],
    initial: "R1 R2 RSU4 Lr2 Lsl Lse",
    update: "R2 Lo2 Lr1 Lr2 Lsl Lse",
  },
  23: {
    method: "cca",
    targets: ["responsiveness", "pyramid", "linguisticQuality"],
    initial: "R2 RL Lo1 Lo2 Lr1 Lsl Lse",
    update: "R1 R3 R4 RSU4 Lo1 Lr1 Lr2 Lsl Lse",
  },
  26: { method: "robust", targets: ["pyramid"], initial: "R1 R2 RSU4 Lo1", update: "R2 R3 RSU4 Lo1" },
};

function average(observations: readonly Observation[]): Observation {
  const means = (side: keyof Observation): number[] =>
    observations[0][side].map((_, i) => mean(observations.map((observation) => observation[side][i])));
  return { features: means("features"), targets: means("targets") };
}

function systemMeans(summaries: readonly Judged[]): Observation[] {
  return [...groupBy(summaries, ({ system }) => system).values()].map(average);
}

/** Moves every topic to the overall mean, so that the fit learns which summary is better, not which topic is easier. */
function withoutTopicEffects(summaries: readonly Judged[]): Observation[] {
  const overall = average(summaries);
  return [...groupBy(summaries, ({ topic }) => topic).values()].flatMap((group) => {
    const topic = average(group);
    const moved = (summary: Observation, side: keyof Observation): number[] =>
      summary[side].map((value, i) => value - topic[side][i] + overall[side][i]);
    return group.map((summary) => ({ features: moved(summary, "features"), targets: moved(summary, "targets") }));
  });
}
