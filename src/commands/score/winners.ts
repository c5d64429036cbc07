import { findLabel, labelOf } from "../../records/record.ts";
import { formatNumber } from "../../terminal/format.ts";
import type { Display } from "../command.ts";
import type { ScoredRecord } from "../measure/scorer.ts";
import { printResults } from "../output.ts";

/** Shows only the summary of each topic that a predictor rates highest. */
export function winnersDisplay(predictor: string, output: { json?: boolean; csv?: boolean }): Display<ScoredRecord> {
  const winners = new Map<string, { record: ScoredRecord; label: string; prediction: number | null }>();
  return {
    gather(record, label) {
      const [topic, prediction] = [labelOf(record, "topic"), record.predictions?.[predictor] ?? null];
      const best = winners.get(topic);
      if (!best || (prediction ?? -Infinity) > (best.prediction ?? -Infinity))
        winners.set(topic, { record, label, prediction });
    },
    async printWhole() {
      const { formatTable } = await import("../../terminal/format.ts");
      const rows = [...winners].map(([topic, { record, label, prediction }]) => [
        topic,
        findLabel(record, "system") ?? "",
        label,
        formatNumber(prediction, 4),
      ]);
      const records = [...winners.values()].map(({ record }) => record);
      await printResults(records, output, formatTable([["topic", "system", "record", "prediction"], ...rows], 3));
    },
  };
}
