// The weighted share of the facts that `cover` finds in a summary.

import { IN_PART } from "../../../coverage/presence.ts";
import { labelled, warnerOf } from "../../../observer.ts";
import { identityOf } from "../../../runs/manifest.ts";
import { createCoverer } from "../../cover/cover.ts";
import { mixtureWatch } from "../../cover/fact-texts.ts";
import type { LoadedMetric, MetricContext } from "./metric.ts";

export async function loadCoverage(context: MetricContext): Promise<LoadedMetric> {
  const { options } = context;
  const checker = await context.checker();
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
