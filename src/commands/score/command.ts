import { option, UsageError } from "../../errors.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { STATISTICS } from "../../quality/rouge/profiles.ts";
import { isRouge } from "../../quality/rouge/rouge.ts";
import { findLabel, type Input, type InputRecord, isObject, labelOf } from "../../records/record.ts";
import type { BatchOptions, Outcome } from "../../runs/task.ts";
import { formatNumber, formatTable } from "../../terminal/format.ts";
import { print } from "../../terminal/output.ts";
import { type Display, recordCommand } from "../command.ts";
import { RESAMPLING } from "../common-options.ts";
import type { Metrics } from "../measure/metrics/metric.ts";
import { MODEL_FEATURES, MODEL_METRICS, OWN_METRICS, ROUGE, SCORING } from "../measure/options.ts";
import type { ScoredRecord, ScoreOptions } from "../measure/scorer.ts";
import { choice, text, toggle } from "../options.ts";
import { printResults } from "../output.ts";
import { runAll } from "../task.ts";
import type { CorpusOptions } from "./corpus.ts";
import { scoreTask } from "./task.ts";
import { formatCorpus } from "./text.ts";

export const command = recordCommand({
  about: "score summaries and compare systems, by ROUGE, other metrics and quality predictors",
  options: {
    ...SCORING,
    bestPerTopic: toggle("print only the summary of each topic that the predictor rates highest"),
    corpus: { ...toggle("print the means, intervals and tests as one JSON object"), conflicts: ["bestPerTopic"] },
    baseline: text("the system to test the others against (default: the first)", "<system>"),
    statistic: { ...choice("what systems are ranked by", STATISTICS), default: "f1" as const },
    ...ROUGE,
    jackknife: { ...toggle("average over the sets that leave out one reference each"), group: "ROUGE" },
    ...RESAMPLING,
    ...MODEL_METRICS,
    ...MODEL_FEATURES,
  },
  writes: {
    isResult: (line) =>
      (isObject(line.scores) && Object.values(line.scores).every(isObject)) ||
      (Array.isArray(line.systems) && "resamples" in line),
  },
  report: () => import("./report.ts"),
  async task(options, models) {
    const { bestPerTopic, predictors = {}, json, csv, corpus, out } = options;
    if (bestPerTopic && Object.keys(predictors).length !== 1) {
      throw new UsageError(`${option("bestPerTopic")} picks by a predictor. Give exactly one ${option("predictors")}.`);
    }
    const keepsMeans = out !== undefined || corpus || !(json || csv || bestPerTopic);
    const task = scoreTask(options, await metricsBesidesRouge(options), keepsMeans, models);
    const check = (record: InputRecord): unknown => [task.check?.(record), bestPerTopic && labelOf(record, "topic")];
    return { ...task, check };
  },
  display(options, task) {
    if (options.bestPerTopic) return winnersDisplay(Object.keys(options.predictors ?? {})[0], options);
    if (options.corpus) return { printWhole: () => print(JSON.stringify(task.corpus())) };
    return options.json || options.csv
      ? {}
      : { printWhole: () => print(formatCorpus(task.corpus(), options.statistic)) };
  },
  merged: async (run, shard) => (await import("./score.ts")).saveMergedCorpus(run, shard),
});

/** Their table is imported only if it may be needed, so that plain ROUGE starts quickly. */
async function metricsBesidesRouge(options: ScoreOptions): Promise<Metrics> {
  const others = ["customMetrics", "predictors", ...Object.keys({ ...OWN_METRICS, ...MODEL_METRICS })];
  if ((options.metrics ?? []).every(isRouge) && !others.some((name) => name in options)) return new Map();
  return (await import("../measure/metrics/table.ts")).chooseMetrics(options);
}

export interface ModelScoreOptions {
  /** For predictors that were fitted with one. With `features`, it adds those that need the source or a model. */
  model?: Summarizer;
  /** A language model for those features, or where a predictor's is, if not under the name that it gives. */
  lm?: string;
}

/** Scores each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function scoreAll(
  input: Input,
  options: ScoreOptions & ModelScoreOptions & CorpusOptions & BatchOptions = {},
): AsyncGenerator<Outcome<ScoredRecord>> {
  // As under JSON at the terminal, only a run folder needs the means.
  return runAll(command, input, { ...options, json: true });
}

/** Shows only the summary of each topic that a predictor rates highest. */
function winnersDisplay(predictor: string, output: { json?: boolean; csv?: boolean }): Display<ScoredRecord> {
  const winners = new Map<string, { record: ScoredRecord; label: string; prediction: number | null }>();
  return {
    gather(record, label) {
      const [topic, prediction] = [labelOf(record, "topic"), record.predictions?.[predictor] ?? null];
      const best = winners.get(topic);
      if (!best || (prediction ?? -Infinity) > (best.prediction ?? -Infinity))
        winners.set(topic, { record, label, prediction });
    },
    async printWhole() {
      const rows = [...winners].map(([topic, { record, label, prediction }]) => [
        topic,
        findLabel(record, "system") ?? "",
        label,
        formatNumber(prediction, 4),
      ]);
      const records = [...winners.values()].map(({ record }) => record);
      await printResults(records, output, formatTable([["topic", "system", "record", "prediction"], ...rows], 3));
    },
  };
}
