import type { Command } from "commander";
import { type FitRiskOptions, type FittedRisk, fitRisk, readLabels } from "../jobs/ground/fit.ts";
import { saveStored } from "../jobs/run/stored-model.ts";
import { loadSummarizer } from "../models/load.ts";
import { formatEstimate } from "./figures.ts";
import { checkSavePath, formatWeights } from "./fit-flags.ts";
import { addInputFlags, type RecordFlags, settingsIn, wholeNumber } from "./flags.ts";
import { addReadingModelFlags, DEFAULT_MODEL, type ModelFlags } from "./model-flags.ts";
import { formatTable } from "./table.ts";
import { note, observer, print, printable } from "./terminal.ts";
import { readWholeInput } from "./whole-input.ts";

interface Flags extends RecordFlags, ModelFlags, FitRiskOptions {
  save: string;
  overwrite?: boolean;
}

export function define(command: Command): void {
  addInputFlags(command)
    .description("fit risk coefficients to your own labels, and test them on held-out sources")
    .argument("[input]", 'records with a source, a summary, and "unsupported" or "word_votes"', "-")
    .requiredOption("--save <file>", "where to write the coefficients, for ground --coefficients")
    .option("--overwrite", "let --save replace a file")
    .option("--json", "print the coefficients as JSON")
    .option("--min-votes <n>", "how many word_votes make a word unsupported", wholeNumber(1), 2);
  addReadingModelFlags(command, "a Hub id or a folder", DEFAULT_MODEL)
    .option("--lm <name>", "a pre-trained language model, for two more features (default: none)")
    .action(run);
}

async function run(input: string, flags: Flags): Promise<void> {
  checkSavePath(flags);
  const options = { ...settingsIn(flags), ...observer() };
  const records = await readWholeInput(input, flags);
  readLabels(records, options);
  const coefficients = await fitRisk(await loadSummarizer(flags.model, options), records, options);
  // Printed first, so that a file that cannot be written does not cost the fit.
  await print(flags.json ? JSON.stringify(coefficients) : formatCoefficients(coefficients));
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
