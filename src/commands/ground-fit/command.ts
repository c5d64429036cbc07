import { splitClaims } from "../../entailment/claims.ts";
import { indexSource } from "../../entailment/source-index.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import { hasLabels } from "../../grounding/labels.ts";
import { readVerdicts } from "../../judging/files.ts";
import { digestOfText, subjectOf } from "../../judging/verdicts.ts";
import type { Observer } from "../../observer.ts";
import { mapRecords } from "../../records/all-records.ts";
import { type InputRecord, sourceOf, summaryOf } from "../../records/record.ts";
import { saveStored } from "../../runs/write-whole.ts";
import { note, print } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { FRAMING, INPUT, JUDGING, MACHINE, SAVING, SUMMARIZER } from "../common-options.ts";
import { CHECKER, METHOD } from "../ground/options.ts";
import { modelsOf } from "../models.ts";
import { toggle } from "../options.ts";
import { checkSavePath, readWholeInput } from "../output.ts";
import { fitRisk, OPTIONS, readLabels, readSummaryLabels } from "./fit.ts";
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

/**
 * The records that have labels, and a labelled record for each claim that people have judged in the others. A verdict
 * says nothing of a summary's other claims, so they are left out.
 */
export async function labelledBy(path: string, records: InputRecord[], observer: Observer): Promise<InputRecord[]> {
  const verdicts = await readVerdicts(path);
  const texts = mapRecords(records, (record) => (hasLabels(record) ? [] : [[sourceOf(record), summaryOf(record)]]));
  const judged = new Map<string, InputRecord>();
  for (const [source, summary] of texts.flat()) {
    for (const { start, end, hypothesis } of (await splitClaims(summary, indexSource(source))).statements) {
      const subject = subjectOf({ claim: summary.slice(start, end), sourceDigest: digestOfText(source) });
      const verdict = verdicts.get(subject)?.verdict;
      const human = { faithful: Number(verdict === "supported") };
      if (verdict) judged.set(subject, { source, summary: hypothesis.text, human });
    }
  }
  if (judged.size === 0) throw new SumscopeError(`No verdict in ${path} is on a claim of a record without labels.`);
  observer.onNote?.(`Learning from ${judged.size} of the ${verdicts.size} verdicts, each as a summary of one claim.`);
  return [...records.filter(hasLabels), ...judged.values()];
}
