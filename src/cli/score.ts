import { basename } from "node:path";
import type { Command } from "commander";
import type { Metrics } from "../commands/measure/metrics/metric.ts";
import type { ScoredRecord, ScoreOptions } from "../commands/measure/scorer.ts";
import type { CorpusOptions } from "../commands/score/corpus.ts";
import { scoreTask } from "../commands/score/task.ts";
import { UsageError } from "../errors.ts";
import type { LoadOptions } from "../models/load.ts";
import type { Predictor } from "../quality/predictors/predictor.ts";
import { isRouge } from "../quality/rouge/metrics.ts";
import { type Score, STATISTICS } from "../quality/rouge/profiles.ts";
import { findLabel, labelOf } from "../records/fields.ts";
import type { InputRecord } from "../records/record.ts";
import { formatNumber } from "./figures.ts";
import {
  addClusterFlags,
  addRecordFlags,
  addResamplingFlags,
  choice,
  commaList,
  type RecordFlags,
  repeated,
  settingsIn,
} from "./flags.ts";
import { addReadingModelFlags } from "./model-flags.ts";
import { addMetricFlags, addRougeFlags, hasMetricFlags } from "./quality-flags.ts";
import { printCsv, runOnRecords } from "./record-loop.ts";
import { formatTable } from "./table.ts";
import { observer, print, printable } from "./terminal.ts";

interface Flags extends RecordFlags, ScoreOptions, CorpusOptions, LoadOptions {
  model?: string;
  lm?: string;
  predictor?: string[];
  metricColumn?: string[];
  bestPerTopic?: boolean;
  corpus?: boolean;
  statistic: keyof Score;
}

/** A topic's best candidate so far. */
interface Winner {
  record: ScoredRecord;
  label: string;
  prediction: number;
}

export function define(command: Command): void {
  addClusterFlags(addRecordFlags(command))
    .description("score summaries and compare systems, by ROUGE, other metrics and quality predictors")
    .option(
      "--metrics <names>",
      "rouge1 to rouge9, rougeL, rougeLsum, rougeW, rougeS4, rougeSU4, bleu, chrf, bertscore, support, coverage; or none",
      metricList,
    )
    .option("--metric-column <name>", "rank and test by a column of your own; may be repeated", repeated);
  addRougeFlags(command)
    .option("--jackknife", "average over the sets that leave out one reference each")
    .option("--features", "add the content, Nouveau and linguistic features, and with --model those of the source")
    .option("--nouveau", "add Nouveau-ROUGE, which needs priorReferences")
    .option("--predictor <name-or-file>", "add a predicted human score; may be repeated", repeated)
    .option("--best-per-topic", "print only the summary of each topic that the predictor rates highest")
    .option("--corpus", "print the means, intervals and tests as one JSON object")
    .option("--baseline <system>", "the system to test the others against (default: the first)")
    .addOption(choice("--statistic <name>", "what systems are ranked by", STATISTICS).default("f1"));
  addResamplingFlags(command, 1000);
  addReadingModelFlags(command, "for --features, or in place of a predictor's own (default: none)").option(
    "--lm <name>",
    "a pre-trained language model, for the shares of all four modes",
  );
  addMetricFlags(command).action(run);
}

const metricList = (value: string): string[] => (value === "none" ? [] : commaList(value));

async function run(input: string, flags: Flags, command: Command): Promise<void> {
  if (flags.bestPerTopic && flags.predictor?.length !== 1) {
    throw new UsageError("--best-per-topic picks by a predictor. Give exactly one --predictor.");
  }
  if (flags.bestPerTopic && flags.corpus) throw new UsageError("Give --best-per-topic or --corpus, not both.");
  const predictors = await loadPredictors(flags.predictor ?? []);
  const streams = (flags.json || flags.csv) && !flags.corpus && !flags.bestPerTopic;
  const withCorpus = flags.out !== undefined || !(streams || flags.bestPerTopic);
  const options = {
    ...settingsIn(flags),
    ...modelOf(predictors, flags),
    predictors,
    metricColumns: flags.metricColumn,
    ...observer(),
  };
  const { model } = options;
  if (model === undefined && flags.lm !== undefined) throw new UsageError("--lm goes with a summarizer. Add --model.");
  const load =
    model === undefined ? undefined : async () => (await import("../models/load.ts")).loadSummarizer(model, options);
  const task = scoreTask(options, await metricsBesidesRouge(options, command), withCorpus, load);

  const winners = new Map<string, Winner>();
  const check = (record: InputRecord): unknown => [
    task.check?.(record),
    flags.bestPerTopic && labelOf(record, "topic"),
  ];
  function gather(record: ScoredRecord, label: string): void {
    if (!flags.bestPerTopic) return;
    const [topic, prediction] = [labelOf(record, "topic"), record.predictions?.[Object.keys(predictors)[0]] as number];
    if (prediction > (winners.get(topic)?.prediction ?? -Infinity)) winners.set(topic, { record, label, prediction });
  }
  const count = await runOnRecords(
    input,
    streams ? flags : { ...flags, json: false, csv: false },
    { ...task, check },
    { gather },
  );

  if (count === 0 || streams) return;
  if (flags.bestPerTopic) await printWinners(winners, flags);
  else if (flags.corpus) await print(JSON.stringify(task.corpus()));
  else {
    const { formatCorpus } = await import("./corpus-table.ts");
    await print(`${formatCorpus(task.corpus(), flags.statistic)}\nSignature: ${printable(task.corpus().signature)}`);
  }
}

/** Their table is imported only if it may be needed, so that plain ROUGE starts quickly. */
async function metricsBesidesRouge(options: Flags & ScoreOptions, command: Command): Promise<Metrics> {
  const { metrics = [], metricColumns, predictor } = options;
  if (metrics.every(isRouge) && !metricColumns && !predictor && !hasMetricFlags(command)) return new Map();
  return (await import("../commands/measure/metrics/table.ts")).chooseMetrics(options);
}

async function loadPredictors(sources: string[]): Promise<Record<string, Predictor>> {
  const predictors = new Map<string, Predictor>();
  for (const source of sources) {
    // Imported only when needed: its schema library alone would add a tenth of a second to every start.
    const { loadPredictor } = await import("../commands/measure/predictor-files.ts");
    const name = basename(source, ".json");
    if (predictors.has(name)) throw new UsageError(`Two predictors are named "${name}". Rename one of the files.`);
    predictors.set(name, await loadPredictor(source));
  }
  return Object.fromEntries(predictors);
}

/** The summarizer to load: the one named, or else the one that the predictors were fitted with. */
function modelOf(predictors: Record<string, Predictor>, { model, prompt }: Flags): Pick<Flags, "model" | "prompt"> {
  const fitted = Object.values(predictors).flatMap((predictor) => predictor.model ?? []);
  const names = [...new Set(fitted.map(({ name }) => name))];
  if (model === undefined && names.length > 1) {
    throw new UsageError(
      `One run takes one summarizer, but the predictors need ${names.join(" and ")}. Score in two runs.`,
    );
  }
  const name = model ?? names[0];
  if (name === undefined) return {};
  return { model: name, prompt: prompt ?? fitted.find((each) => each.name === name)?.prompt };
}

async function printWinners(winners: Map<string, Winner>, { json, csv }: Flags): Promise<void> {
  if (csv) await printCsv([...winners.values()].map(({ record }) => record));
  else if (json) {
    for (const { record } of winners.values()) await print(JSON.stringify(record));
  } else if (winners.size > 0) {
    const rows = [...winners].map(([topic, { record, label, prediction }]) =>
      [topic, findLabel(record, "system") ?? "", label, formatNumber(prediction, 4)].map(printable),
    );
    await print(formatTable([["topic", "system", "record", "prediction"], ...rows], 3));
  }
}
