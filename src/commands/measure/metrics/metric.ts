// What a metric of `score` is, and how a run's are set up. ROUGE stands apart, since its variants read the texts once
// between them.
import { attempt } from "../../../errors.ts";
import type { PoolOptions } from "../../../models/pool.ts";
import { type Observer, type Warn, warnerOf } from "../../../observer.ts";
import type { BertScoreOptions } from "../../../quality/bertscore/settings.ts";
import type { Score } from "../../../quality/rouge/profiles.ts";
import type { RougeSettings } from "../../../quality/rouge/settings.ts";
import type { Better } from "../../../quality/verdict.ts";
import type { InputRecord } from "../../../records/record.ts";
import type { ModelIdentity } from "../../../runs/manifest.ts";
import type { FACT_OPTIONS } from "../../cover/fact-texts.ts";
import type { CHECKER } from "../../ground/options.ts";
import type { Models } from "../../models.ts";
import type { Given } from "../../options.ts";
import type { OWN_METRICS } from "../options.ts";

/** The options of the metrics that need a model. */
export interface ModelMetricOptions
  extends PoolOptions,
    BertScoreOptions,
    Given<typeof CHECKER & typeof FACT_OPTIONS> {}

export interface MetricOptions extends ModelMetricOptions, Given<typeof OWN_METRICS>, Partial<RougeSettings> {
  /** Your own metrics, by name. Null is a missing value. Only `scoreAll` awaits a promise. */
  customMetrics?: Record<string, (record: InputRecord) => number | null | Promise<number | null>>;
}

export interface ValueScore {
  value: number;
  counts?: number[];
  /** Of a metric of your own, if you stated it. */
  better?: Better;
}

export type MetricScore = Score | ValueScore;

/** By name. A metric has no entry for a record whose value is missing. */
export type MetricScores = Record<string, MetricScore | undefined>;

/** It has `create`, or `load`, or both. Either is given records whose texts have been cleaned. */
export interface Metric {
  /** Throws for a record that lacks what it reads, before any model is loaded. */
  check(record: InputRecord, options: MetricOptions): unknown;
  /** Whether it counts every word of the summary and references, markers and reasoning too. */
  comparesWording?: boolean;
  /** The numbers in its score. By default, `value`. */
  parts?: string[];
  /** The options that it reads, which are refused if no chosen metric does. */
  options?: (keyof MetricOptions)[];
  /** Whether it will make a first pass, for which an input that is a stream must be kept in memory. */
  readsTwice?(options: MetricOptions): boolean;
  /** What it adds to the run's signature, besides its models. */
  signature?: string;
  pooling?: Pooling;
  /** For a metric that gives its result at once, and so serves `createScorer`. */
  create?(warn: Warn, options: MetricOptions): (record: InputRecord, label: string) => MetricScore | undefined;
  load?(context: MetricContext): Promise<LoadedMetric>;
}

export interface MetricContext {
  options: MetricOptions & Observer;
  /** The same for all metrics. The run frees them. */
  models: Models;
  /** For a first pass: every record that the metric can use, whatever the shard or limit. A queue's worker has none. */
  records(): AsyncIterable<InputRecord> | InputRecord[];
}

export interface LoadedMetric<Found = unknown> {
  /** By role, such as "checker". */
  models?: Record<string, ModelIdentity>;
  /** All else that its results depend on. A run resumes, merges and takes workers only if these are the same. */
  settings?: object;
  /** In place of those settings in the run's signature. */
  signature?: string;
  /** Caveats that it has warned of, which the run's report repeats. */
  notes?: string[];
  /** What `measure` needs of the first pass for one record. It travels to a worker as JSON. */
  lookUp?(record: InputRecord): Found;
  /** Is told of a record that `measure` will be given soon, so that it can work in batches. A worker's is not. */
  expect?(record: InputRecord): void;
  /** `label` names the record in warnings. */
  measure(record: InputRecord, label: string, found: Found): Promise<MetricScore | undefined> | MetricScore | undefined;
}

/** For a metric that scores a system by the sums of its summaries' `counts`, not by the mean of their values. */
export interface Pooling {
  ofSums(sums: number[]): number;
  /** The signature of a system whose records are all like this one. */
  signatureOf(record: InputRecord): string;
}

/** The metrics of a run besides ROUGE, by name. */
export type Metrics = ReadonlyMap<string, Metric>;

/** By metric, what the first pass found for one record. */
export type Findings = Record<string, unknown>;

export interface LoadedMetrics {
  byName: Map<string, LoadedMetric>;
  /** Absent if no metric has made a first pass. */
  lookUp?(record: InputRecord): Findings;
  /** Absent if no metric works in batches. */
  expect?(record: InputRecord): void;
  measure(record: InputRecord, label: string, findings?: Findings): Promise<MetricScores>;
}

/** The context's `records` are all those of the input. */
export async function loadMetrics(metrics: Metrics, context: MetricContext): Promise<LoadedMetrics> {
  const { options, models, records: input } = context;
  const byName = new Map<string, LoadedMetric>();
  for (const [name, { check, load, create }] of metrics) {
    // A record that cannot be used gets its error in its own turn.
    async function* records(): AsyncGenerator<InputRecord> {
      for await (const record of input()) if (!attempt(() => check(record, options)).error) yield record;
    }
    if (load) byName.set(name, await load({ options, models, records }));
    else if (create) byName.set(name, { measure: create(warnerOf(options), options) });
  }

  function expect(record: InputRecord): void {
    for (const metric of byName.values()) metric.expect?.(record);
  }
  const lookUp = (record: InputRecord): Findings =>
    Object.fromEntries([...byName].map(([name, metric]) => [name, metric.lookUp?.(record)]));
  return {
    byName,
    expect: [...byName.values()].some((metric) => metric.expect) ? expect : undefined,
    lookUp: [...byName.values()].some((metric) => metric.lookUp) ? lookUp : undefined,
    async measure(record, label, findings = {}) {
      const scores: [string, MetricScores[string]][] = [];
      for (const [name, metric] of byName) scores.push([name, await metric.measure(record, label, findings[name])]);
      return Object.fromEntries(scores);
    },
  };
}
