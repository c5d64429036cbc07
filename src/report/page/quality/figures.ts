// Choosing among a run's many figures.
import type { SystemRow } from "../../data.ts";
import { choiceAt } from "../address.ts";

export const STATISTICS = ["f1", "recall", "precision"];

export const isStatistic = (path: string): boolean => /^scores\.[^.]+\.(f1|recall|precision)$/.test(path);

/** Of a metric's precision, recall and F1, only the chosen statistic. */
export function shownFigures(paths: readonly string[]): string[] {
  const statistic = choiceAt("statistic", STATISTICS);
  return paths.filter((path) => !isStatistic(path) || path.endsWith(`.${statistic}`));
}

export const systemName = ({ system }: Pick<SystemRow, "system">): string => system ?? "(no system)";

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
