// What a record says of its own summary is not true of a generated one that takes its place.
import type { Warn } from "../observer.ts";
import { type InputRecord, isObject } from "./record.ts";

const JUDGEMENTS = { human: "givenHuman", unsupported: "givenUnsupported", word_votes: "givenWordVotes" };
const FIGURES = {
  scores: "givenScores",
  features: "givenFeatures",
  nouveau: "givenNouveau",
  predictions: "givenPredictions",
};

/** Each field that describes the summary, and its name once that summary is `givenSummary`. */
export const SET_ASIDE = Object.entries({ ...JUDGEMENTS, ...FIGURES });

/** The fields to add beside a generated summary, so that the record's own is neither lost nor mistaken for it. */
export function keptSummary(record: InputRecord, generated: string): { givenSummary?: string } {
  const { summary, givenSummary } = record;
  if (summary === undefined) return {};
  const kept: Record<string, unknown> = givenSummary === undefined ? { givenSummary: summary } : {};
  for (const [field, given] of summary === generated ? [] : SET_ASIDE) {
    // A user's own text or list may have the name of a field of figures.
    const describes = field in FIGURES ? isObject(record[field]) : record[field] !== undefined;
    if (describes) Object.assign(kept, { [field]: undefined, [given]: record[given] ?? record[field] });
  }
  return kept;
}

export const isReplacement = ({ summary, givenSummary }: InputRecord): boolean =>
  typeof givenSummary === "string" && givenSummary !== summary;

/** Results of the first release set nothing aside. They cannot be told from generated summaries that people judged later. */
export const isJudgementInDoubt = (record: InputRecord): boolean =>
  isReplacement(record) && Object.entries(JUDGEMENTS).some(([field, given]) => record[field] && !record[given]);

export const JUDGEMENT_IN_DOUBT =
  'Some summaries were generated in place of a "givenSummary", and their human scores or labels are probably of that ' +
  'one. If people did judge the generated summaries, remove "givenSummary" from the records.';

export function warnOfJudgementsInDoubt(records: readonly InputRecord[], warn: Warn): void {
  if (records.some(isJudgementInDoubt)) warn(JUDGEMENT_IN_DOUBT);
}
