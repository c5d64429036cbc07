// 1 less the risk that `ground` finds with a checker.

import { labelled } from "../../../observer.ts";
import { sourceOf, summaryOf } from "../../../records/record.ts";
import { checkerGrounder } from "../../ground/by-checker.ts";
import { modelsOf } from "../../models.ts";
import type { LoadedMetric, MetricContext } from "./metric.ts";

export async function loadSupport({ options, checker }: MetricContext): Promise<LoadedMetric> {
  // The run's other options are not ground's: its `model` and `lm` serve the features.
  const own = { onWarning: options.onWarning };
  const { description, groundSummary } = await checkerGrounder(await checker(), own, modelsOf(own));
  const { models, settings, notes } = description;
  return {
    models,
    settings,
    notes,
    async measure(record, label) {
      const summary = summaryOf(record);
      // Leaving it out, or calling it supported, would reward a system for writing nothing.
      if (!summary.trim()) return { value: 0 };
      return { value: 1 - (await groundSummary(sourceOf(record), summary, labelled(options, label))).risk };
    },
  };
}
