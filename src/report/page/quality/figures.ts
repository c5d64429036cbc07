// Choosing among a run's many figures.
import type { SystemRow, SystemTable } from "../../data.ts";
import { choiceAt } from "../address.ts";
import { shortNames } from "../parts/names.ts";

export const STATISTICS = ["f1", "recall", "precision"];

export const isStatistic = (path: string): boolean => /^scores\.[^.]+\.(f1|recall|precision)$/.test(path);

/** The address's, or else the one by which the run ranked its systems. */
export const chosenStatistic = (ofRun = "f1"): string => choiceAt("statistic", STATISTICS, ofRun);

/** The same metric's figure for a statistic. A figure of any other kind stays as it is. */
export const withStatistic = (path: string, statistic: string): string =>
  isStatistic(path) ? path.replace(/[^.]+$/, statistic) : path;

/** Of a metric's precision, recall and F1, only one. */
export const shownFigures = (paths: readonly string[], statistic: string): string[] =>
  paths.filter((path) => path === withStatistic(path, statistic));

export const systemName = ({ system }: Pick<SystemRow, "system">): string => system ?? "(no system)";

/** A column's name, which is saved whole, and its heading, in which a long baseline is shortened. */
export function againstBaseline({ systems, baseline }: SystemTable, words: string): { name: string; heading: string } {
  const names = [{ system: baseline }, ...systems].map(systemName);
  return { name: `${words} ${names[0]}`, heading: `${words} ${shortNames(names, 26)[0]}` };
}

export function leadingFigure(paths: readonly string[]): string {
  return (
    paths.find((path) => path.startsWith("predictions.")) ?? paths.find((path) => path.includes("rouge2")) ?? paths[0]
  );
}

const FEATURES: Record<string, string> = {
  Lo1: "Words shared by neighbouring sentences.",
  Lo2: "The same, relative to the sentences' lengths.",
  Lr1: "How much the sentences say beyond their main theme.",
  Lr2: "How much they say beyond their two main themes.",
  Lsl: "Falls with the number of sentences.",
  Lte: "How varied the words are.",
  Lse: "How many sentences there are, and how even in length.",
};

/** Plain help for one of Sumscope's own features. Any other gets none. */
export function featureMeaning(name: string): string {
  const [, metric, prior] = /^R([1-5]|SU4|L)(AB)?$/.exec(name) ?? [];
  if (metric) return `ROUGE-${metric} recall${prior ? " against the earlier documents' references" : ""}.`;
  return Object.hasOwn(FEATURES, name) ? FEATURES[name] : "";
}
