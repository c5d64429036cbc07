import type { Command } from "commander";
import type { Fit, FitOptions } from "../commands/fit/fit.ts";
import { SUMMARY_KINDS } from "../commands/fit/plan.ts";
import { fitLoading } from "../commands/fit/with-source.ts";
import { namesOf } from "../commands/run/signature.ts";
import { saveStored } from "../commands/run/stored-model.ts";
import type { LoadOptions } from "../models/load.ts";
import type { Comparison } from "../quality/predictors/held-out.ts";
import { METHOD_NAMES, METHODS } from "../quality/predictors/methods.ts";
import { shortfallsOf } from "../quality/predictors/shortfall.ts";
import { SUBMITTED_RUNS } from "../quality/predictors/submitted-runs.ts";
import { rougeSignature } from "../quality/rouge/settings.ts";
import type { InputRecord } from "../records/record.ts";
import { VERSION } from "../version.ts";
import { formatEstimate } from "./figures.ts";
import { checkSavePath, formatWeights } from "./fit-flags.ts";
import { addRecordFlags, choice, commaList, type RecordFlags, settingsIn, wholeNumber } from "./flags.ts";
import { addReadingModelFlags } from "./model-flags.ts";
import { addMetricFlags, addRougeFlags } from "./quality-flags.ts";
import { formatTable } from "./table.ts";
import { note, observer, printable } from "./terminal.ts";
import { deliver, readWholeInput } from "./whole-input.ts";

interface Flags extends RecordFlags, LoadOptions, Omit<FitOptions, "selection" | "targets"> {
  model?: string;
  target?: string[];
  selection?: string;
  save?: string;
  overwrite?: boolean;
}

export function define(command: Command): void {
  addRecordFlags(command)
    .description("fit a predictor of a human score, and test it on held-out systems and topics")
    .option("--target <names>", "the human score to predict; cca takes others after it", commaList)
    .addOption(choice("--method <name>", "how to fit (default: summary-ridge)", METHOD_NAMES))
    .option(
      "--features <names>",
      "all (the default), content, linguistic, source, likelihood, model, single features, metrics of score, or numeric fields",
      commaList,
    )
    .addOption(choice("--run <number>", "the method and features of a TAC 2010 run", Object.keys(SUBMITTED_RUNS)))
    .option("--no-search", "give robust, nnls or cca all the features, not the best subset")
    .option("--selection <file>", "choose the subset and refit on these records (default: halve the topics)")
    .addOption(choice("--summaries <kind>", "which records to fit, if there are both kinds", SUMMARY_KINDS))
    .option("--all-peers", "keep the human summarizers, and jackknife (default: NO MODELS)")
    .option("--save <file>", "write the predictor, for score --predictor")
    .option("--overwrite", "let --save replace a file")
    .option("--repeats <n>", "random splits for the held-out result", wholeNumber(1), 5)
    .option("--seed <n>", "of the splits and intervals", wholeNumber(0), 0);
  addReadingModelFlags(addRougeFlags(command), "for the features of the groups likelihood and model").option(
    "--lm <name>",
    "a pre-trained language model, for the shares of all four modes",
  );
  addMetricFlags(command).action(run);
}

async function run(input: string, flags: Flags): Promise<void> {
  const { json, csv, out } = flags;
  const { save, overwrite, device, precision, threads, memory, ...settings } = settingsIn(flags);
  checkSavePath(flags);
  const read = (path: string, how: RecordFlags): Promise<InputRecord[]> =>
    readWholeInput(path, how, flags.target ?? []);
  const records = await read(input, flags);
  const selection = flags.selection === undefined ? undefined : await read(flags.selection, { field: flags.field });
  const { model } = flags;
  const options = { ...settingsIn(flags), targets: flags.target, selection, ...observer() };
  const load =
    model === undefined ? undefined : async () => (await import("../models/load.ts")).loadSummarizer(model, options);
  const result = await fitLoading(records, options, load);
  const { predictor } = result;
  const method = `method:${predictor.method}|repeats:${flags.repeats}|seed:${flags.seed}`;
  const ofMetrics = Object.values(predictor.metrics ?? {}).map((metric) => metric.models);
  const models = namesOf(Object.assign(predictor.model ? { summarizer: predictor.model } : {}, ...ofMetrics));
  const signature = [...models, method, rougeSignature(predictor.settings), `sumscope:${VERSION}`].join("|");
  const text = `${formatFit(result)}\nSignature: ${signature}`;
  const description = { command: "fit", settings, signature };
  const files = { "predictor.json": predictor, "held-out.json": { predictions: result.predictions } };
  if (save !== undefined) saveStored(predictor, save);
  await deliver(
    flags,
    { input, records: [...records, ...(selection ?? [])], description, results: [predictor], files },
    text,
  );
  if (json || csv) for (const shortfall of shortfallsOf(predictor)) note(shortfall);
  if (save !== undefined) note(`Wrote ${save}`);
  else if (out === undefined && !json && !csv) note("Add --save FILE to keep this predictor.");
}

function formatFit({ predictor, subsetsTried }: Fit): string {
  const { method, targets, trainedOn, heldOut, bestSingle } = predictor;
  const { title, published } = METHODS[method];
  const row = (level: string, { predictor, rouge2, gain }: Comparison): string[] => [
    level,
    ...[predictor, rouge2, gain].map((each) => (each ? formatEstimate(each, 3) : "n/a")),
  ];
  return printable(
    [
      `Predicting ${targets[0]} by ${title} (${published ? "as Conroy et al. did" : "Sumscope's own addition"}).`,
      `${trainedOn.summaries} summaries, ${trainedOn.systems} systems, ${trainedOn.topics} topics.` +
        (subsetsTried === undefined ? "" : ` The features are the best of ${subsetsTried} subsets.`),
      "",
      formatWeights(predictor),
      "",
      "Pearson correlation with systems and topics both held out, and 95% intervals:",
      formatTable([
        ["level", "predictor", "ROUGE-2 recall", "gain"],
        row("system", heldOut.system),
        row("summary", heldOut.summary),
      ]),
      "",
      "The same for the best single feature, which each fit chose on its own data:",
      formatTable(
        [
          ["level", "most often", "alone", "predictor's gain"],
          ...Object.entries(bestSingle).map(([level, { feature, correlation, gain }]) => [
            level,
            feature,
            formatEstimate(correlation, 3),
            formatEstimate(gain, 3),
          ]),
        ],
        2,
      ),
      ...shortfallsOf(predictor),
    ].join("\n"),
  );
}
