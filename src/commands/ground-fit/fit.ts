// Fitting risk coefficients to people's labels.

import { type Checker, isChecker } from "../../entailment/checker.ts";
import { option, UsageError } from "../../errors.ts";
import { ALL_ANALYSES } from "../../grounding/findings.ts";
import { labelsOf, summaryLabelsOf } from "../../grounding/labels.ts";
import { COEFFICIENTS_FORMAT, COEFFICIENTS_VERSION, type RiskCoefficients } from "../../grounding/risk.ts";
import {
  checkLabels,
  heldOutRisks,
  type LabelledWord,
  labelledWords,
  OVERLAP_ALONE,
  trainRisk,
} from "../../grounding/training.ts";
import { fittedFeatures } from "../../grounding/word-features.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, warn } from "../../observer.ts";
import { mapRecords } from "../../records/all-records.ts";
import { type InputRecord, sourceOf, summaryOf } from "../../records/record.ts";
import { warnOfJudgementsInDoubt } from "../../records/replaced-summary.ts";
import { areaUnderCurve } from "../../stats/roc.ts";
import { prepareModelScorer, scoreRecords } from "../ground/model-scorer.ts";
import { checkOptions, type Given, model, whole } from "../options.ts";
import { type FittedChecker, fitChecker, type Labelled } from "./fit-checker.ts";

/** With fewer, a fit is unlikely to beat the ready coefficients. */
const ENOUGH_SOURCES = 50;

export const OPTIONS = {
  minVotes: { ...whole("how many of a word's word_votes make it unsupported", 1), default: 2 },
  lm: model("a pre-trained language model with the summarizer's vocabulary, for two more features (default: none)"),
};

export interface FitRiskOptions extends Given<typeof OPTIONS>, Observer {}

export type FittedRisk = Required<RiskCoefficients>;

/** Fits a checker's coefficients to records with labels in `unsupported` or `word_votes`, or only `human.faithful`. */
export function fitRisk(
  checker: Checker,
  records: readonly InputRecord[],
  options?: FitRiskOptions,
): Promise<FittedChecker>;
/** Fits coefficients for `ground` to records with a `source`, a `summary`, and labels in `unsupported` or `word_votes`. */
export function fitRisk(
  model: Summarizer,
  records: readonly InputRecord[],
  options?: FitRiskOptions,
): Promise<FittedRisk>;
export async function fitRisk(
  model: Checker | Summarizer,
  records: readonly InputRecord[],
  options: FitRiskOptions = {},
): Promise<FittedChecker | FittedRisk> {
  warnOfJudgementsInDoubt(records, (message) => warn(options, message));
  if (isChecker(model))
    return fitChecker(model, records, warnIfFew(readSummaryLabels(records, options), options), options);
  const labelled = warnIfFew(readLabels(records, options), options);
  const scorer = await prepareModelScorer(model, { lm: options.lm, ...ALL_ANALYSES }, options);
  const names = fittedFeatures(options.lm !== undefined);
  const words = await scoreRecords(
    scorer,
    records,
    (examined, i) => labelledWords(examined, labelled[i], names),
    options,
  );
  return coefficientsFrom(words, scorer.identity);
}

function warnIfFew<Labelled extends { group: number }>(labelled: Labelled[], observer: Observer): Labelled[] {
  const sources = new Set(labelled.map(({ group }) => group)).size;
  if (sources < ENOUGH_SOURCES) {
    warn(
      observer,
      `There are only ${sources} sources. With fewer than ${ENOUGH_SOURCES}, go by the held-out intervals.`,
    );
  }
  return labelled;
}

/** Throws for labels that cannot be fitted. It needs no model. */
export function readLabels(
  records: readonly InputRecord[],
  options: FitRiskOptions,
): { text: string; labels: boolean[]; group: number }[] {
  const labelled = bySource(records, options, (record, minVotes) => ({ labels: labelsOf(record, minVotes) }));
  checkLabels(labelled.flatMap(({ labels, group }) => labels.map((positive) => ({ positive, group }))));
  return labelled;
}

/** The same for a checker. */
export function readSummaryLabels(records: readonly InputRecord[], options: FitRiskOptions): Labelled[] {
  if (options.lm !== undefined) throw new UsageError(`A checker uses no language model. Leave out ${option("lm")}.`);
  const labelled = bySource(records, options, summaryLabelsOf);
  checkLabels(labelled, "summary");
  return labelled;
}

/** `group` numbers the sources. */
function bySource<Labels>(
  records: readonly InputRecord[],
  options: FitRiskOptions,
  read: (record: InputRecord, minVotes: number) => Labels,
): (Labels & { source: string; text: string; group: number })[] {
  const { minVotes } = checkOptions(OPTIONS, options);
  const groups = new Map<string, number>();
  return mapRecords(records, (record) => {
    const source = sourceOf(record);
    const group = groups.get(source) ?? groups.set(source, groups.size).size - 1;
    return { source, text: summaryOf(record), group, ...read(record, minVotes) };
  });
}

export function coefficientsFrom(summaries: readonly LabelledWord[][], model: RiskCoefficients["model"]): FittedRisk {
  const words = summaries.flat();
  const names = fittedFeatures(model.lm !== undefined);
  const [risks, overlap] = [names, OVERLAP_ALONE].map((features) => heldOutRisks(words, features));
  return {
    format: COEFFICIENTS_FORMAT,
    formatVersion: COEFFICIENTS_VERSION,
    model,
    ...trainRisk(words, names),
    trainedOn: {
      sources: new Set(words.map(({ group }) => group)).size,
      summaries: summaries.length,
      words: words.length,
      unsupported: words.filter(({ positive }) => positive).length,
    },
    heldOut: {
      risk: areaUnderCurve(words, risks),
      overlap: areaUnderCurve(words, overlap),
      gain: areaUnderCurve(words, risks, overlap),
    },
  };
}
