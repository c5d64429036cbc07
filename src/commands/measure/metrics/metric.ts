// What a metric of `score` is. ROUGE stands apart, since its variants read the texts once between them.
import type { FactsFrom } from "../../../coverage/coverage.ts";
import type { Checker } from "../../../entailment/checker.ts";
import type { ModelPool, PoolOptions } from "../../../models/pool.ts";
import type { Observer, Warn } from "../../../observer.ts";
import type { BertScoreOptions } from "../../../quality/bertscore/settings.ts";
import type { Score } from "../../../quality/rouge/profiles.ts";
import type { RougeSettings } from "../../../quality/rouge/settings.ts";
import type { Better } from "../../../quality/verdict.ts";
import type { InputRecord } from "../../../records/record.ts";
import type { ModelIdentity } from "../../../runs/manifest.ts";

/** The options of the metrics that need a model. */
export interface ModelMetricOptions extends PoolOptions, BertScoreOptions {
  /** For "support" and "coverage": an entailment model that is loaded, or its name. By default, as `loadChecker`. */
  checker?: string | Checker;
  /** For "coverage", as for `cover`. */
  factsFrom?: FactsFrom;
}

export interface MetricOptions extends ModelMetricOptions, Partial<Pick<RougeSettings, "profile">> {
  /** Numeric fields of the records, each to be treated as a metric of that name. */
  metricColumns?: readonly string[];
  /** Names of your own metrics. Unless it is named in one of these, a risk is better low, and any other high. */
  lowerIsBetter?: readonly string[];
  higherIsBetter?: readonly string[];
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
  /** Whether it will have a `firstPass`, for which an input that is a stream must be kept in memory. */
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
  /** Both are the same for all metrics, and the run frees them. */
  pool(): Promise<ModelPool>;
  checker(): Promise<Checker>;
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
  /** Runs only where the input is: not in a queue's worker. It sees every usable record, whatever the shard or limit. */
  firstPass?: {
    add(record: InputRecord): void;
    /** What `measure` needs of the pass for one record. It travels to a worker as JSON. */
    lookUp(record: InputRecord): Found;
  };
  /** Is told of a record that `measure` will be given soon, so that it can work in batches. A worker's is not. */
  expect?(record: InputRecord): void;
  /** `label` names the record in warnings. */
  measure(record: InputRecord, label: string, found: Found): Promise<MetricScore | undefined>;
}

/** For a metric that scores a system by the sums of its summaries' `counts`, not by the mean of their values. */
export interface Pooling {
  ofSums(sums: number[]): number;
  /** The signature of a system whose records are all like this one. */
  signatureOf(record: InputRecord): string;
}

/** The metrics of a run besides ROUGE, by name. */
export type Metrics = ReadonlyMap<string, Metric>;
