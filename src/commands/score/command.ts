import { basename } from "node:path";
import { option, UsageError } from "../../errors.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import type { Predictor } from "../../quality/predictors/predictor.ts";
import { isRouge } from "../../quality/rouge/metrics.ts";
import { STATISTICS } from "../../quality/rouge/profiles.ts";
import { type Input, type InputRecord, isObject, labelOf } from "../../records/record.ts";
import type { BatchOptions, Outcome } from "../../runs/task.ts";
import { print } from "../../terminal/output.ts";
import { recordCommand } from "../command.ts";
import { RESAMPLING } from "../common-options.ts";
import type { Metrics } from "../measure/metrics/metric.ts";
import { MODEL_FEATURES, MODEL_METRICS, ROUGE } from "../measure/options.ts";
import type { ScoredRecord, ScoreOptions } from "../measure/scorer.ts";
import { choice, list, orNone, repeated, text, toggle, unchecked } from "../options.ts";
import { runAll } from "../task.ts";
import type { CorpusOptions } from "./corpus.ts";
import { scoreTask } from "./task.ts";
import { winnersDisplay } from "./winners.ts";

export const command = recordCommand({
  about: "score summaries and compare systems, by ROUGE, other metrics and quality predictors",
  options: {
    metrics: orNone(
      list("rouge1 to rouge9, rougeL, rougeLsum, rougeW, rougeS4, rougeSU4, bleu, chrf, bertscore, support, coverage"),
    ),
    metricColumns: { ...repeated("rank and test by a column of your own", "<name>"), flag: "--metric-column" },
    lowerIsBetter: repeated("a column in which less is better, as in a risk", "<name>"),
    higherIsBetter: repeated("a column in which more is better, though it is called risk", "<name>"),
    features: toggle("add the content, Nouveau and linguistic features, and with a summarizer those of the source"),
    nouveau: toggle("add Nouveau-ROUGE, which needs priorReferences"),
    predictors: {
      ...unchecked<Record<string, Predictor>>("add a predicted human score; repeatable", "<name-or-file>"),
      flag: "--predictor",
      parse: (typed: string, earlier: string[] = []) => [...earlier, typed],
      open: loadPredictors,
    },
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
    return {
      ...task,
      check: (record: InputRecord) => [task.check?.(record), bestPerTopic && labelOf(record, "topic")],
    };
  },
  display(options, task) {
    if (options.bestPerTopic) return winnersDisplay(Object.keys(options.predictors ?? {})[0], options);
    if (options.corpus) return { printWhole: () => print(JSON.stringify(task.corpus())) };
    if (options.json || options.csv) return {};
    return {
      printWhole: async () => print((await import("./text.ts")).formatCorpus(task.corpus(), options.statistic)),
    };
  },
  merged: async (run, shard) => (await import("./score.ts")).saveMergedCorpus(run, shard),
});

/** Their table is imported only if it may be needed, so that plain ROUGE starts quickly. */
async function metricsBesidesRouge(options: ScoreOptions): Promise<Metrics> {
  const others = [
    "metricColumns",
    "lowerIsBetter",
    "higherIsBetter",
    "customMetrics",
    "predictors",
    ...Object.keys(MODEL_METRICS),
  ];
  if ((options.metrics ?? []).every(isRouge) && !others.some((name) => name in options)) return new Map();
  return (await import("../measure/metrics/table.ts")).chooseMetrics(options);
}

async function loadPredictors(sources: string[]): Promise<Record<string, Predictor>> {
  // Imported only when needed: its schema library alone would add a tenth of a second to every start.
  const { loadPredictor } = await import("../measure/predictor-files.ts");
  const predictors = new Map<string, Predictor>();
  for (const source of sources) {
    const name = basename(source, ".json");
    if (predictors.has(name)) throw new UsageError(`Two predictors are named "${name}". Rename one of the files.`);
    predictors.set(name, await loadPredictor(source));
  }
  return Object.fromEntries(predictors);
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
