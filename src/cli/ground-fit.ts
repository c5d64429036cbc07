import { type Command, Option } from "commander";
import {
  type FitRiskOptions,
  type FittedRisk,
  fitRisk,
  readLabels,
  readSummaryLabels,
} from "../commands/ground/fit.ts";
import type { FittedChecker } from "../commands/ground/fit-checker.ts";
import { saveStored } from "../commands/run/stored-model.ts";
import { DEFAULT_SUMMARIZER } from "../commands/summarize/default-model.ts";
import { loadChecker } from "../entailment/checker.ts";
import { loadSummarizer } from "../models/load.ts";
import { formatEstimate } from "./figures.ts";
import { checkSavePath, formatWeights } from "./fit-flags.ts";
import { addInputFlags, type RecordFlags, settingsIn, wholeNumber } from "./flags.ts";
import { addReadingModelFlags, type ModelFlags } from "./model-flags.ts";
import { formatTable } from "./table.ts";
import { note, observer, print, printable } from "./terminal.ts";
import { readWholeInput } from "./whole-input.ts";

interface Flags extends RecordFlags, ModelFlags, FitRiskOptions {
  checker?: string | true;
  save: string;
  overwrite?: boolean;
}

export function define(command: Command): void {
  addInputFlags(command)
    .description("fit risk coefficients to your own labels, and test them on held-out sources")
    .argument("[input]", 'records with a source, a summary, and "unsupported", "word_votes" or "human.faithful"', "-")
    .requiredOption("--save <file>", "where to write the coefficients, for ground --coefficients")
    .addOption(
      new Option("--checker [name]", "fit for this entailment model, or for ground's default").conflicts([
        "model",
        "prompt",
        "maxSourceTokens",
        "sourceLanguage",
        "summaryLanguage",
      ]),
    )
    .option("--overwrite", "let --save replace a file")
    .option("--json", "print the coefficients as JSON")
    .option("--min-votes <n>", "how many word_votes make a word unsupported", wholeNumber(1), 2);
  addReadingModelFlags(command, "a Hub id or a folder", DEFAULT_SUMMARIZER)
    .option("--lm <name>", "a pre-trained language model, for two more features (default: none)")
    .action(run);
}

async function run(input: string, flags: Flags): Promise<void> {
  checkSavePath(flags);
  const options = { ...settingsIn(flags), ...observer() };
  const records = await readWholeInput(input, flags);
  const { checker, model } = flags;
  (checker ? readSummaryLabels : readLabels)(records, options);
  const coefficients = checker
    ? await fitRisk(await loadChecker(checker === true ? undefined : checker, options), records, options)
    : await fitRisk(await loadSummarizer(model, options), records, options);
  const format = (): string =>
    "claims" in coefficients ? formatChecker(coefficients) : formatCoefficients(coefficients);
  // Printed first, so that a file that cannot be written does not cost the fit.
  await print(flags.json ? JSON.stringify(coefficients) : format());
  saveStored(coefficients, flags.save);
  note(`Wrote ${flags.save}`);
}

function formatCoefficients({ model, intercept, weights, trainedOn, heldOut }: FittedRisk): string {
  const { sources, summaries, words, unsupported } = trainedOn;
  return printable(
    [
      `The log-odds that a word is unsupported, from features of ${model.name}.`,
      `${sources} sources, ${summaries} summaries, ${words} words, ${unsupported} of them unsupported.`,
      "",
      formatWeights({ intercept, weights }),
      "",
      "Area under the ROC curve with whole sources held out, and 95% intervals:",
      formatTable(
        [
          ["risk", "word overlap alone", "gain"],
          [heldOut.risk, heldOut.overlap, heldOut.gain].map((each) => formatEstimate(each, 3)),
        ],
        0,
      ),
    ].join("\n"),
  );
}

function formatChecker({ model, claims, trainedOn, heldOutSummaries }: FittedChecker): string {
  const { fitted, ready, entailment } = heldOutSummaries;
  const rows = Object.entries({ "this fit": fitted, "the ready coefficients": ready, "entailment alone": entailment });
  const isBetter = (fitted.balancedAccuracy.value ?? 0) > (ready.balancedAccuracy.value ?? 0);
  return printable(
    [
      `The log-odds that a claim is unsupported, from features of ${model.name}.`,
      `${trainedOn.sources} sources, ${trainedOn.summaries} summaries, ${trainedOn.unsupported} words marked.`,
      "",
      formatWeights(claims),
      "",
      "Telling unfaithful summaries, with whole sources held out, and 95% intervals:",
      formatTable([
        ["", "area under the ROC curve", "balanced accuracy at 0.5"],
        ...rows.map(([name, { area, balancedAccuracy }]) => [
          name,
          formatEstimate(area, 3),
          formatEstimate(balancedAccuracy, 3),
        ]),
      ]),
      ...(isBetter ? [] : ["", "This fit does not beat the ready coefficients."]),
    ].join("\n"),
  );
}
