// Choosing among a run's many figures.
import type { VNode } from "preact";
import { Switch } from "../parts/controls.tsx";

export const STATISTICS = ["f1", "recall", "precision"];

export const isStatistic = (path: string): boolean => /^scores\.[^.]+\.(f1|recall|precision)$/.test(path);

export function StatisticSwitch({ paths, statistic }: { paths: readonly string[]; statistic: string }): VNode | false {
  return (
    paths.some(isStatistic) && <Switch name="statistic" label="Statistic" choices={STATISTICS} value={statistic} />
  );
}

/** The same metric's figure for a statistic. A figure of any other kind stays as it is. */
export const withStatistic = (path: string, statistic: string): string =>
  isStatistic(path) ? path.replace(/[^.]+$/, statistic) : path;

/** Of a metric's precision, recall and F1, only one. */
export const shownFigures = (paths: readonly string[], statistic: string): string[] =>
  paths.filter((path) => path === withStatistic(path, statistic));

export function leadingFigure(paths: readonly string[]): string {
  return (
    paths.find((path) => path.startsWith("predictions.")) ?? paths.find((path) => path.includes("rouge2")) ?? paths[0]
  );
}
