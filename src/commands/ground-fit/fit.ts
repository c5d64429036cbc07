// Fitting risk coefficients to people's labels: a summarizer's weights, or a checker's heads.
import { type Checker, isChecker } from "../../entailment/checker.ts";
import { sourceReader } from "../../entailment/readings.ts";
import { failAt, option, UsageError } from "../../errors.ts";
import { readSummary } from "../../grounding/by-checker/check.ts";
import {
  CHECKER_COEFFICIENTS_VERSION,
  type CheckerCoefficients,
  needsSteps,
} from "../../grounding/by-checker/heads.ts";
import { heldOutFigures } from "../../grounding/by-checker/held-out.ts";
import { fitHeads, type LabelledSummary, labelledClaims } from "../../grounding/by-checker/training.ts";
import type { ScoredSummary } from "../../grounding/facts.ts";
import { ALL_ANALYSES } from "../../grounding/findings.ts";
import { labelsOf, type SummaryLabels, summaryLabelsOf } from "../../grounding/labels.ts";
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
import { type Observer, startTask, warn, warnerOf } from "../../observer.ts";
import { mapRecords, placeOf } from "../../records/all-records.ts";
import { type InputRecord, sourceOf, summaryOf } from "../../records/record.ts";
import { warnOfJudgementsInDoubt } from "../../records/replaced-summary.ts";
import { groupBy } from "../../stats/describe.ts";
import { areaUnderCurve } from "../../stats/roc.ts";
import { checkerCoefficientsFor } from "../ground/coefficients.ts";
import { prepareModelScorer, scoreRecords } from "../ground/model-scorer.ts";
import { checkOptions, type Given, model, whole } from "../options.ts";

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
  warnOfJudgementsInDoubt(records, warnerOf(options));
  if (isChecker(model))
    return fitChecker(model, records, warnIfFew(readSummaryLabels(records, options), options), options);
  const labelled = warnIfFew(readLabels(records, options), options);
  const scorer = await prepareModelScorer(model, { lm: options.lm, ...ALL_ANALYSES }, options);
  const names = fittedFeatures(options.lm !== undefined);
  const wordsOf = (examined: ScoredSummary, i: number): Promise<LabelledWord[]> =>
    labelledWords(examined, labelled[i], names);
  return coefficientsFrom(await scoreRecords(scorer, records, wordsOf, options), scorer.identity);
}

function warnIfFew<Labels>(labelled: Labelled<Labels>[], observer: Observer): Labelled<Labels>[] {
  const sources = new Set(labelled.map(({ group }) => group)).size;
  const advice = `With fewer than ${ENOUGH_SOURCES}, go by the held-out intervals.`;
  if (sources < ENOUGH_SOURCES) warn(observer, `There are only ${sources} sources. ${advice}`);
  return labelled;
}

/** A summary with its labels. `group` numbers the sources. */
type Labelled<Labels = SummaryLabels> = Labels & { source: string; text: string; group: number };

/** Throws for labels that cannot be fitted. It needs no model. */
export function readLabels(
  records: readonly InputRecord[],
  options: FitRiskOptions,
): Labelled<{ labels: boolean[] }>[] {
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

function bySource<Labels>(
  records: readonly InputRecord[],
  options: FitRiskOptions,
  read: (record: InputRecord, minVotes: number) => Labels,
): Labelled<Labels>[] {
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

export type FittedChecker = CheckerCoefficients & Required<Pick<CheckerCoefficients, "trainedOn" | "heldOutSummaries">>;

async function fitChecker(
  checker: Checker,
  records: readonly InputRecord[],
  labelled: readonly Labelled[],
  observer: Observer,
): Promise<FittedChecker> {
  const ready = await checkerCoefficientsFor(checker);
  const probe = ready.probe && Float32Array.from(ready.probe);
  const progress = startTask(observer, `checking ${records.length} summaries with ${checker.name}`);
  const summaries: LabelledSummary[] = [];
  for (const [source, own] of groupBy(labelled.keys(), (i) => labelled[i].source)) {
    const reader = sourceReader(checker, source, needsSteps(ready));
    for (const i of own) {
      const { text, marks, positive, group } = labelled[i];
      const read = await readSummary(reader, text).catch((error) => failAt(placeOf(records[i], records), error));
      summaries.push({ group, positive, claims: labelledClaims(read, marks, probe) });
      progress(summaries.length / records.length);
    }
  }
  const marks = labelled.flatMap(({ marks = [] }) => marks);
  return {
    format: ready.format,
    formatVersion: CHECKER_COEFFICIENTS_VERSION,
    model: { name: checker.name, revision: checker.revision, prompt: "" },
    ...fitHeads(summaries, ready),
    trainedOn: {
      sources: new Set(labelled.map(({ group }) => group)).size,
      summaries: summaries.length,
      words: marks.length,
      unsupported: marks.filter(Boolean).length,
    },
    heldOutSummaries: heldOutFigures(summaries, ready),
    contradictedAbove: ready.contradictedAbove,
    probe: ready.probe,
  };
}
