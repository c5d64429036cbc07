// Sets up a run's metrics: their models, their first pass over the input, and their work on one record.
import { SumscopeError } from "../../../errors.ts";
import type { ModelPool } from "../../../models/pool.ts";
import { type Observer, warnerOf } from "../../../observer.ts";
import type { InputRecord } from "../../../records/record.ts";
import { modelsOf } from "../../models.ts";
import type { LoadedMetric, Metric, MetricOptions, MetricScores, Metrics } from "./metric.ts";

/** By metric, what the first pass found for one record. */
export type Findings = Record<string, unknown>;

export interface LoadedMetrics {
  byName: Map<string, LoadedMetric>;
  /** Runs the first passes, if there are any, and returns how to look a record up in them. */
  firstPass(records: () => AsyncIterable<InputRecord> | Iterable<InputRecord>): Promise<LookUp | undefined>;
  /** Absent if no metric works in batches. */
  expect?(record: InputRecord): void;
  measure(record: InputRecord, label: string, findings?: Findings): Promise<MetricScores>;
  dispose(): Promise<void>;
}

type LookUp = (record: InputRecord) => Findings;

export async function loadMetrics(metrics: Metrics, options: MetricOptions & Observer): Promise<LoadedMetrics> {
  let opened: Promise<ModelPool> | undefined;
  const pool = (): Promise<ModelPool> =>
    (opened ??= import("../../../models/pool.ts").then(({ ModelPool }) => ModelPool.open(options)));
  const models = modelsOf(options);
  async function dispose(): Promise<void> {
    await models.dispose();
    await (await opened)?.dispose();
  }

  async function load({ load, create }: Metric): Promise<LoadedMetric> {
    if (load) return load({ options, pool, checker: models.checker });
    const measure = create?.(warnerOf(options), options);
    return { measure: async (record, label) => measure?.(record, label) };
  }
  const byName = new Map<string, LoadedMetric>();
  try {
    for (const [name, metric] of metrics) byName.set(name, await load(metric));
  } catch (error) {
    await dispose();
    throw error;
  }

  function expect(record: InputRecord): void {
    for (const metric of byName.values()) metric.expect?.(record);
  }
  return {
    byName,
    dispose,
    expect: [...byName.values()].some((metric) => metric.expect) ? expect : undefined,
    async firstPass(records) {
      const passes = [...byName].flatMap(([name, { firstPass }]) => (firstPass ? { name, firstPass } : []));
      if (passes.length === 0) return undefined;
      for await (const record of records()) {
        for (const { name, firstPass } of passes)
          if (isUsable(() => metrics.get(name)?.check(record, options))) firstPass.add(record);
      }
      return (record) => Object.fromEntries(passes.map(({ name, firstPass }) => [name, firstPass.lookUp(record)]));
    },
    async measure(record, label, findings = {}) {
      const scores: [string, MetricScores[string]][] = [];
      for (const [name, metric] of byName) scores.push([name, await metric.measure(record, label, findings[name])]);
      return Object.fromEntries(scores);
    },
  };
}

/** A record that is not gets its error in its own turn. */
function isUsable(check: () => unknown): boolean {
  try {
    check();
    return true;
  } catch (error) {
    if (error instanceof SumscopeError) return false;
    throw error;
  }
}
