// The metrics that a checker gives.
import { IN_PART } from "../../../coverage/presence.ts";
import { labelled, warnerOf } from "../../../observer.ts";
import { sourceOf, summaryOf } from "../../../records/record.ts";
import { identityOf } from "../../../runs/manifest.ts";
import { createCoverer } from "../../cover/cover.ts";
import { mixtureWatch } from "../../cover/fact-texts.ts";
import { checkerGrounder } from "../../ground/grounder.ts";
import type { LoadedMetric, MetricContext } from "./metric.ts";

/** 1 less the risk that `ground` finds. */
export async function loadSupport({ options, models }: MetricContext): Promise<LoadedMetric> {
  // The run's other options are not ground's: its `model` and `lm` serve the features.
  const own = { onWarning: options.onWarning };
  const { description, groundSummary } = await checkerGrounder(await models.checker(), own, models);
  return {
    models: description.models,
    settings: description.settings,
    notes: description.notes,
    async measure(record, label) {
      const summary = summaryOf(record);
      // Leaving it out, or calling it supported, would reward a system for writing nothing.
      if (!summary.trim()) return { value: 0 };
      return { value: 1 - (await groundSummary(sourceOf(record), summary, labelled(options, label))).risk };
    },
  };
}

/** The weighted share of the facts that `cover` finds in a summary. */
export async function loadCoverage({ options, models }: MetricContext): Promise<LoadedMetric> {
  const checker = await models.checker();
  const [cover, watch] = [createCoverer(checker, options), mixtureWatch(warnerOf(options))];
  return {
    models: { checker: identityOf(checker) },
    settings: { factsFrom: options.factsFrom, presence: Object.values(IN_PART) },
    async measure(record, label) {
      const { coverage, factsFrom } = await cover(record, labelled(options, label));
      watch(factsFrom);
      return { value: coverage };
    },
  };
}
