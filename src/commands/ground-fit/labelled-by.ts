import { splitClaims } from "../../entailment/claims.ts";
import { indexSource } from "../../entailment/source-index.ts";
import { SumscopeError } from "../../errors.ts";
import { hasLabels } from "../../grounding/labels.ts";
import { readVerdicts } from "../../judging/read-verdicts.ts";
import { digestOfText, subjectOf } from "../../judging/verdicts.ts";
import type { Observer } from "../../observer.ts";
import { mapRecords } from "../../records/all-records.ts";
import { type InputRecord, sourceOf, summaryOf } from "../../records/record.ts";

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
