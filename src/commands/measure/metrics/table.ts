// Every metric besides ROUGE. One that needs a model is imported only when it is loaded.
import { option, SumscopeError, UsageError } from "../../../errors.ts";
import type { Predictor } from "../../../quality/predictors/predictor.ts";
import { STATISTICS } from "../../../quality/rouge/profiles.ts";
import { isRouge, ROUGE_NAMES } from "../../../quality/rouge/rouge.ts";
import { isLiteral } from "../../../quality/rouge/settings.ts";
import { BLEU } from "../../../quality/sacrebleu/bleu.ts";
import { CHRF } from "../../../quality/sacrebleu/chrf.ts";
import { type CountedMetric, SACREBLEU_VERSION } from "../../../quality/sacrebleu/counts.ts";
import type { Better } from "../../../quality/verdict.ts";
import { checkSize } from "../../../records/limits.ts";
import { countedReferencesOf, findReferences, referencesOf, sourceOf, summaryOf } from "../../../records/record.ts";
import { factTextsOf } from "../../cover/fact-texts.ts";
import type { Metric, MetricOptions, Metrics } from "./metric.ts";
import { columnMetric, customMetric } from "./own.ts";

export const METRICS: Metrics = new Map<string, Metric>([
  [
    "bertscore",
    {
      check: (record) => [summaryOf(record), referencesOf(record)],
      comparesWording: true,
      parts: [...STATISTICS],
      options: ["encoder", "encoderLayer", "idf", "rescale", "lang"],
      readsTwice: ({ idf = false }) => idf,
      load: async (context) => (await import("./bertscore.ts")).loadBertScore(context),
    },
  ],
  ["bleu", sacrebleuMetric(BLEU)],
  ["chrf", sacrebleuMetric(CHRF)],
  [
    "support",
    {
      check: (record) => [summaryOf(record), sourceOf(record), checkSize(record)],
      options: ["checker"],
      load: async (context) => (await import("./by-checker.ts")).loadSupport(context),
    },
  ],
  [
    "coverage",
    {
      check: (record, options) => [summaryOf(record), factTextsOf(record, options), checkSize(record)],
      options: ["checker", "factsFrom"],
      load: async (context) => (await import("./by-checker.ts")).loadCoverage(context),
    },
  ],
]);

/** The metrics that are named or that a predictor needs, ROUGE's aside, and then the user's own. */
export function chooseMetrics(
  options: MetricOptions & { metrics?: readonly string[]; predictors?: Record<string, Predictor> },
): Metrics {
  const { metrics = [], predictors = {}, metricColumns = [], customMetrics = {} } = options;
  const names = [...metrics, ...Object.values(predictors).flatMap((each) => Object.keys(each.metrics ?? {}))];
  const stated = statedDirections(options, [...metricColumns, ...Object.keys(customMetrics)]);
  const own = [...new Set(metricColumns)].map((name) => [name, columnMetric(name, stated.get(name))] as const);
  for (const [name, measure] of Object.entries(customMetrics))
    own.push([name, customMetric(name, measure, stated.get(name))]);
  const chosen = new Map(names.filter((name) => !isRouge(name)).map((name) => [name, metricNamed(name)]));
  for (const [name, metric] of own) {
    if (chosen.has(name) || names.includes(name)) {
      throw new UsageError(`Two metrics are named "${name}". Rename your own, or leave the other out.`);
    }
    chosen.set(name, metric);
  }
  checkAllRead(options, chosen);
  return chosen;
}

function statedDirections(options: MetricOptions, own: string[]): Map<string, Better> {
  const stated = new Map<string, Better>();
  for (const better of ["lower", "higher"] as const) {
    for (const name of options[`${better}IsBetter`] ?? []) {
      if (!own.includes(name)) {
        throw new UsageError(`"${name}" is no metric of your own. Add ${option("metricColumns", name)}.`);
      }
      if ((stated.get(name) ?? better) !== better)
        throw new UsageError(`"${name}" cannot be better both low and high.`);
      stated.set(name, better);
    }
  }
  return stated;
}

function metricNamed(name: string): Metric {
  const metric = METRICS.get(name);
  if (metric) return metric;
  throw new UsageError(
    `There is no metric named "${name}". Choose from: ${[...METRICS.keys()].join(", ")}, ${ROUGE_NAMES}. ` +
      `For a column of your own, use ${option("metricColumns", name)}.`,
  );
}

function checkAllRead(options: MetricOptions, chosen: Metrics): void {
  const read = [...chosen.values()].flatMap((metric) => metric.options ?? []);
  for (const [name, metric] of METRICS) {
    const unread = metric.options?.find((key) => options[key] !== undefined && !read.includes(key));
    if (unread) throw new UsageError(`No metric here uses ${option(unread)}. Add ${option("metrics", [name])}.`);
  }
}

function sacrebleuMetric({ count, ofSummary, ofSystem, settings, caveats }: CountedMetric): Metric {
  return {
    check: (record) => [summaryOf(record), referencesOf(record)],
    comparesWording: true,
    signature: `sacrebleu-${SACREBLEU_VERSION}`,
    pooling: {
      ofSums: ofSystem,
      signatureOf: (record) =>
        `nrefs:${findReferences(record) ? countedReferencesOf(record).length : "var"}|${settings}|version:${SACREBLEU_VERSION}`,
    },
    create(warn, options) {
      const unsaid = new Set(caveats);
      return (record, label) => {
        const [summary, references] = [summaryOf(record), countedReferencesOf(record)];
        for (const caveat of unsaid) {
          if (!caveat.applies(summary, references)) continue;
          if (caveat.spoils && !isLiteral(options)) throw new SumscopeError(caveat.message);
          unsaid.delete(caveat);
          warn(`${label}: ${caveat.message}`);
        }
        const counts = count(summary, references);
        return { value: ofSummary(counts), counts };
      };
    },
  };
}
