import { SumscopeError } from "../../../errors.ts";
import { isLiteral } from "../../../quality/rouge/settings.ts";
import { type CountedMetric, SACREBLEU_VERSION } from "../../../quality/sacrebleu/counts.ts";
import { countedReferencesOf, findReferences, referencesOf, summaryOf } from "../../../records/record.ts";
import type { Metric } from "./metric.ts";

export function sacrebleuMetric({ count, ofSummary, ofSystem, settings, caveats }: CountedMetric): Metric {
  return {
    check: (record) => [summaryOf(record), referencesOf(record)],
    comparesWording: true,
    signature: `sacrebleu-${SACREBLEU_VERSION}`,
    pooling: {
      ofSums: ofSystem,
      signatureOf: (record) =>
        `nrefs:${findReferences(record) ? countedReferencesOf(record).length : "var"}|${settings}|version:${SACREBLEU_VERSION}`,
    },
    create(warn, options) {
      const unsaid = new Set(caveats);
      return (record, label) => {
        const [summary, references] = [summaryOf(record), countedReferencesOf(record)];
        for (const caveat of unsaid) {
          if (!caveat.applies(summary, references)) continue;
          if (caveat.spoils && !isLiteral(options)) throw new SumscopeError(caveat.message);
          unsaid.delete(caveat);
          warn(`${label}: ${caveat.message}`);
        }
        const counts = count(summary, references);
        return { value: ofSummary(counts), counts };
      };
    },
  };
}
