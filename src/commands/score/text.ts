import { type Score, STATISTICS } from "../../quality/rouge/profiles.ts";
import type { CorpusMean, CorpusReport, SystemMeans } from "../../quality/verdict.ts";
import { signOf, verdictOn } from "../../quality/verdict.ts";
import { toSignedDecimals } from "../../stats/decimals.ts";
import {
  formatEstimate,
  formatNumber,
  formatP,
  formatPercent,
  formatTable,
  paragraphs,
} from "../../terminal/format.ts";
import { printable } from "../../terminal/output.ts";

/** Whether a figure is one of a metric's precision, recall and F1. */
const isStatistic = (path: string): boolean => path.startsWith("scores.") && !path.endsWith(".value");

const figureName = (path: string): string => printable(path.replace(/^scores\.(.*?)(\.value)?$/s, "$1"));

/** One system gets all its figures. Several get a ranking by each metric's `statistic`, and by each other figure. */
export function formatCorpus(report: CorpusReport & { signature: string }, statistic: keyof Score): string {
  return `${formatMeans(report, statistic)}\nSignature: ${printable(report.signature)}`;
}

function formatMeans(report: CorpusReport, statistic: keyof Score): string {
  const { systems, confidence, resamples, seed, baseline, pooled = {} } = report;
  const method = `${formatPercent(confidence)} bootstrap intervals (${resamples} resamples, seed ${seed})`;
  const pooling = Object.entries(pooled)
    .map(([name, signature]) => `\n${name} is from pooled counts: ${signature}`)
    .join("");
  if (systems.length === 1) {
    const [{ summaries }] = systems;
    return (
      paragraphs([formatSystem(systems[0]), summaries > 1 && `Means of ${summaries} summaries, with ${method}.`]) +
      pooling
    );
  }
  const paths = [...new Set(systems.flatMap(({ means }) => Object.keys(means)))].filter(
    (path) => !isStatistic(path) || path.endsWith(`.${statistic}`),
  );
  return [
    ...paths.map((path) => formatRanking(report, path)),
    ...formatVerdicts(report, paths),
    `Means with ${method}.\nEach p is from a paired randomization test against ${nameOf(baseline)}, uncorrected.${pooling}`,
  ].join("\n\n");
}

function formatSystem({ means, summaries }: SystemMeans): string {
  const cell = (mean: CorpusMean): string =>
    (summaries > 1 ? formatEstimate(mean, 4) : formatNumber(mean.value, 5)) +
    (mean.summaries ? ` of ${mean.summaries}` : "");
  const paths = Object.keys(means);
  const metrics = [...new Set(paths.filter(isStatistic).map((path) => path.split(".")[1]))];
  const rows = metrics.map((metric) => [metric, ...STATISTICS.map((part) => cell(means[`scores.${metric}.${part}`]))]);
  const others = paths.filter((path) => !isStatistic(path)).map((path) => [figureName(path), cell(means[path])]);
  return paragraphs([rows.length > 0 && formatTable([["metric", ...STATISTICS], ...rows]), formatTable(others)]);
}

function formatRanking({ systems, baseline }: CorpusReport, path: string): string {
  const measured = systems.filter(({ means }) => path in means);
  const sign = signOf(path, measured[0].means[path].better);
  const rows = measured
    .sort((a, b) => sign * (Number(b.means[path].value) - Number(a.means[path].value)))
    .map(({ system, summaries, means }) => {
      const test = means[path].versusBaseline;
      const versus = test
        ? [toSignedDecimals(test.difference, 4), formatP(test.p)]
        : [system === baseline ? "baseline" : "no shared topic"];
      return [nameOf(system), String(means[path].summaries ?? summaries), formatEstimate(means[path], 4), ...versus];
    });
  const title = figureName(path) + (sign < 0 ? " (lower is better)" : "");
  return formatTable([["system", "summaries", title, "difference", "p"], ...rows]);
}

function formatVerdicts({ systems, baseline, confidence }: CorpusReport, paths: string[]): string[] {
  const lines = systems.flatMap(({ system, means }) => {
    const { better, worse, unclear, tooFew } = verdictOn(means, paths, confidence);
    const findings = Object.entries({
      "better at": better,
      "worse at": worse,
      "not significantly different at": unclear,
      "on too few shared topics to test at": tooFew,
    })
      .filter(([, figures]) => figures.length > 0)
      .map(([finding, figures]) => `${finding} ${figures.map(figureName).join(", ")}`);
    return findings.length > 0 ? `  ${nameOf(system)} is ${findings.join("; ")}.` : [];
  });
  const level = `at the ${formatPercent(1 - confidence)} level with Holm's correction over each system's metrics`;
  return lines.length > 0 ? [[`Against ${nameOf(baseline)}, ${level}:`, ...lines].join("\n")] : [];
}

function nameOf(system: string | null): string {
  return system === null ? "(no system)" : printable(system);
}
