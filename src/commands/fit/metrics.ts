// The metrics of `score` as features.
import { SumscopeError } from "../../errors.ts";
import { type Observer, startTask } from "../../observer.ts";
import type { Features } from "../../quality/features.ts";
import type { Predictor } from "../../quality/predictors/predictor.ts";
import type { InputRecord } from "../../records/record.ts";
import { loadMetrics } from "../measure/metrics/load.ts";
import type { MetricOptions, Metrics } from "../measure/metrics/metric.ts";
import { scoresByPath } from "../measure/scorer.ts";

/** Each record's scores by their paths, and what they were worked out with. `placeOf` names a record by its index. */
export async function measureAll(
  metrics: Metrics,
  records: readonly InputRecord[],
  placeOf: (index: number) => string,
  options: MetricOptions & Observer,
): Promise<{ rows: Features[] } & Pick<Predictor, "metrics">> {
  if (metrics.size === 0) return { rows: [] };
  const loaded = await loadMetrics(metrics, options);
  try {
    const lookUp = await loaded.firstPass(() => records);
    const progress = startTask(options, `scoring by ${[...metrics.keys()].join(", ")}`);
    const rows: Features[] = [];
    for (const record of records) loaded.expect?.(record);
    for (const [i, record] of records.entries()) {
      const scores = await loaded.measure(record, placeOf(i), lookUp?.(record)).catch((error: unknown) => {
        throw error instanceof SumscopeError ? new SumscopeError(`${placeOf(i)}: ${error.message}`) : error;
      });
      progress(rows.push(scoresByPath(scores)) / records.length);
    }
    const used = [...loaded.byName].map(([name, { models, settings }]) => [name, { models, settings }]);
    return { rows, metrics: Object.fromEntries(used) };
  } finally {
    await loaded.dispose();
  }
}
