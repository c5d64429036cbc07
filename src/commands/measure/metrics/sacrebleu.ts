import { type CountedMetric, SACREBLEU_VERSION } from "../../../quality/sacrebleu/counts.ts";
import { findReferences, referencesOf, summaryOf } from "../../../records/fields.ts";
import type { InputRecord } from "../../../records/record.ts";
import { pooledInterval, pooledPairedTest } from "../../../stats/pooled.ts";
import type { Metric } from "./metric.ts";

export function sacrebleuMetric({ count, ofSummary, ofSystem, settings, caveats }: CountedMetric): Metric {
  return {
    check: (record) => [summaryOf(record), referencesOf(record)],
    comparesWording: true,
    signature: `sacrebleu-${SACREBLEU_VERSION}`,
    pooling: {
      ofSums: ofSystem,
      interval: (counts, options) => pooledInterval(counts, ofSystem, options),
      pairedTest: (sides, resamples, seed) => pooledPairedTest(sides, ofSystem, resamples, seed),
      signatureOf: (record) =>
        `nrefs:${findReferences(record) ? countedReferences(record).length : "var"}|${settings}|version:${SACREBLEU_VERSION}`,
    },
    create(warn) {
      const unsaid = new Set(caveats);
      return (record, label) => {
        const [summary, references] = [summaryOf(record), countedReferences(record)];
        for (const caveat of unsaid) {
          if (caveat.applies(summary, references) && unsaid.delete(caveat)) warn(`${label}: ${caveat.message}`);
        }
        const counts = count(summary, references);
        return { value: ofSummary(counts), counts };
      };
    },
  };
}

/** sacreBLEU counts an empty reference, which other metrics take for padding. */
function countedReferences(record: InputRecord): string[] {
  const stated = referencesOf(record);
  const given = record.references ?? [];
  return given.includes(stated[0]) ? given.filter((text) => !text.trim() || stated.includes(text)) : stated;
}
