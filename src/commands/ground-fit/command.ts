import { option, UsageError } from "../../errors.ts";
import { saveStored } from "../../runs/write-whole.ts";
import { note, print } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { FRAMING, INPUT, JUDGING, MACHINE, SAVING, SUMMARIZER } from "../common-options.ts";
import { CHECKER, METHOD } from "../ground/options.ts";
import { modelsOf } from "../models.ts";
import { toggle } from "../options.ts";
import { checkSavePath, readWholeInput } from "../output.ts";
import { fitRisk, OPTIONS, readLabels, readSummaryLabels } from "./fit.ts";
import { labelledBy } from "./labelled-by.ts";
import { formatChecker, formatCoefficients } from "./text.ts";

const OF_SUMMARIZER = { model: SUMMARIZER.model, ...FRAMING };

export const command = wholeCommand({
  about: "fit risk coefficients to your own labels, and test them on held-out sources",
  arguments: { "[input]": 'records with a source, a summary, and "unsupported", "word_votes" or "human.faithful"' },
  options: {
    ...SAVING,
    save: { ...SAVING.save, required: true },
    json: toggle("print the coefficients as JSON"),
    checker: { ...CHECKER.checker, value: "[name]" },
    ...METHOD,
    ...OPTIONS,
    verdicts: {
      ...JUDGING.verdicts,
      group: undefined,
      help: "learn from the claims that people have judged in this file",
    },
    ...OF_SUMMARIZER,
    ...MACHINE,
    ...INPUT,
  },
  async run(options, input = "-") {
    const byChecker = options.method !== "likelihood";
    const stray = Object.keys(byChecker ? OF_SUMMARIZER : { ...CHECKER, ...JUDGING }).find((name) => name in options);
    if (stray)
      throw new UsageError(`${option(stray)} goes with ${option("method", byChecker ? "likelihood" : "entailment")}.`);
    checkSavePath(options);
    const given = await readWholeInput(input, options);
    const records = options.verdicts === undefined ? given : await labelledBy(options.verdicts, given, options);
    (byChecker ? readSummaryLabels : readLabels)(records, options);
    const models = modelsOf({ ...options, checker: typeof options.checker === "string" ? options.checker : undefined });
    const coefficients = byChecker
      ? await fitRisk(await models.checker(), records, options)
      : await fitRisk(await models.summarizer(), records, options);
    // Printed first, so that a file that cannot be written does not cost the fit.
    if (options.json) await print(JSON.stringify(coefficients));
    else await print("claims" in coefficients ? formatChecker(coefficients) : formatCoefficients(coefficients));
    saveStored(coefficients, options.save);
    note(`Wrote ${options.save}`);
  },
});
