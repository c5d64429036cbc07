// Fitting a checker's heads to people's labels.
import type { Checker } from "../../entailment/checker.ts";
import { sourceReader } from "../../entailment/readings.ts";
import { readSummary } from "../../grounding/by-checker/check.ts";
import {
  CHECKER_COEFFICIENTS_VERSION,
  type CheckerCoefficients,
  needsSteps,
} from "../../grounding/by-checker/heads.ts";
import { heldOutFigures } from "../../grounding/by-checker/held-out.ts";
import { fitHeads, type LabelledSummary, labelledClaims } from "../../grounding/by-checker/training.ts";
import type { SummaryLabels } from "../../grounding/labels.ts";
import { type Observer, startTask } from "../../observer.ts";
import { atRecord } from "../../records/all-records.ts";
import type { InputRecord } from "../../records/record.ts";
import { groupBy } from "../../stats/describe.ts";
import { checkerCoefficientsFor } from "../ground/coefficients.ts";

export type FittedChecker = CheckerCoefficients & Required<Pick<CheckerCoefficients, "trainedOn" | "heldOutSummaries">>;

export type Labelled = SummaryLabels & { group: number; source: string; text: string };

export async function fitChecker(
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
      const read = await readSummary(reader, text).catch((error: unknown) =>
        atRecord(records[i], records, () => {
          throw error;
        }),
      );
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
