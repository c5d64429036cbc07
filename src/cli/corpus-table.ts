import type { CorpusMean, CorpusReport, SystemMeans } from "../jobs/score/corpus.ts";
import type { Score } from "../quality/rouge/profiles.ts";
import { formatEstimate, formatNumber, formatP, formatPercent } from "./figures.ts";
import { formatTable } from "./table.ts";
import { printable } from "./terminal.ts";

export const STATISTICS = ["precision", "recall", "f1"] as const;

const isRouge = (path: string): boolean => path.startsWith("scores.");

/** One system gets all its figures. Several get a ranking by each metric's `statistic`, and by each other figure. */
export function formatCorpus(report: CorpusReport, statistic: keyof Score): string {
  const { systems, confidence, resamples, seed, baseline } = report;
  const method = `${formatPercent(confidence)} bootstrap intervals (${resamples} resamples, seed ${seed})`;
  if (systems.length === 1) {
    const [{ summaries }] = systems;
    return formatSystem(systems[0]) + (summaries > 1 ? `\n\nMeans of ${summaries} summaries, with ${method}.` : "");
  }
  const paths = new Set(systems.flatMap(({ means }) => Object.keys(means)));
  return [
    ...[...paths]
      .filter((path) => !isRouge(path) || path.endsWith(`.${statistic}`))
      .map((path) => formatRanking(report, path)),
    `Means with ${method}.\nEach p is from a paired randomization test against ${nameOf(baseline)}, uncorrected.`,
  ].join("\n\n");
}

function formatSystem({ means, summaries }: SystemMeans): string {
  const cell = (mean: CorpusMean): string => (summaries > 1 ? formatEstimate(mean, 4) : formatNumber(mean.value, 5));
  const paths = Object.keys(means);
  const metrics = [...new Set(paths.filter(isRouge).map((path) => path.split(".")[1]))];
  const rouge = metrics.map((metric) => [metric, ...STATISTICS.map((part) => cell(means[`scores.${metric}.${part}`]))]);
  const others = paths.filter((path) => !isRouge(path)).map((path) => [printable(path), cell(means[path])]);
  return [rouge.length > 0 && formatTable([["metric", ...STATISTICS], ...rouge]), formatTable(others)]
    .filter(Boolean)
    .join("\n\n");
}

function formatRanking({ systems, baseline }: CorpusReport, path: string): string {
  const rows = systems
    .filter(({ means }) => path in means)
    .sort((a, b) => Number(b.means[path].value) - Number(a.means[path].value))
    .map(({ system, summaries, means }) => {
      const test = means[path].versusBaseline;
      const versus = test
        ? [`${test.difference < 0 ? "" : "+"}${test.difference.toFixed(4)}`, formatP(test.p)]
        : [system === baseline ? "baseline" : "no shared topic"];
      return [nameOf(system), String(summaries), formatEstimate(means[path], 4), ...versus];
    });
  return formatTable([["system", "summaries", printable(path.replace(/^scores\./, "")), "difference", "p"], ...rows]);
}

function nameOf(system: string | null): string {
  return system === null ? "(no system)" : printable(system);
}
