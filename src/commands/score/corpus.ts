import { hash } from "node:crypto";
import { UsageError } from "../../errors.ts";
import {
  type Better,
  betterOf,
  type CorpusMean,
  type CorpusReport,
  type SystemMeans,
  signOf,
} from "../../quality/verdict.ts";
import { findLabel, findReferences } from "../../records/record.ts";
import { type BootstrapOptions, checkResamples, meanOfSums, pooledInterval } from "../../stats/bootstrap.ts";
import { mean, present, sum } from "../../stats/describe.ts";
import { type Estimate, estimate } from "../../stats/estimate.ts";
import { NumberList } from "../../stats/number-list.ts";
import { type Pairing, pairByTopic, pairedTest, pooledPairedTest } from "../../stats/paired-test.ts";
import type { Metrics, Pooling } from "../measure/metrics/metric.ts";
import { type Figures, type ScoredRecord, scoresByPath } from "../measure/scorer.ts";

export interface CorpusOptions extends BootstrapOptions {
  /** The system against which the others are tested. Default: the first. */
  baseline?: string;
}

/** Gathers scored records, keeping their figures and none of their text. */
export interface Corpus {
  /** `figures` defaults to all that the record holds. */
  add(record: ScoredRecord, figures?: Figures): void;
  report(): CorpusReport;
}

/** One figure of each of a system's summaries, or NaN. */
interface Column {
  values: NumberList;
  better?: Better;
  /** For as long as every value has come with its counts: a list for each kind of count. */
  pooled?: { pooling: Pooling; counts: NumberList[] };
}

/** One system's summaries: the topic of each, and the figures by path. */
interface SystemColumns {
  topics: NumberList;
  columns: Map<string, Column>;
}

/** `metrics` say which figures are pooled. */
export function corpusOf(options: CorpusOptions, metrics: Metrics): Corpus {
  const { resamples = 1000, confidence = 0.95, seed = 0 } = options;
  checkResamples(resamples);
  const systems = new Map<string | null, SystemColumns>();
  const signatures = new Map<string, string>();
  let added = 0;

  function add(record: ScoredRecord, figures: Figures = record): void {
    const name = findLabel(record, "system") ?? null;
    const system: SystemColumns = systems.get(name) ?? { topics: new NumberList(), columns: new Map() };
    systems.set(name, system);
    const row = system.topics.length;
    system.topics.set(row, topicOf(record) ?? -++added);
    for (const [path, value] of byPath(figures)) {
      const [, metric = ""] = /^scores\.(.+)\.value$/s.exec(path) ?? [];
      const [pooling, counts] = [metrics.get(metric)?.pooling, figures.scores[metric]?.counts];
      const column = system.columns.get(path) ?? newColumn(pooling, counts);
      system.columns.set(path, column);
      column.values.set(row, value);
      column.better ??= figures.scores[metric]?.better;
      if (!column.pooled || !Array.isArray(counts)) column.pooled = undefined;
      else {
        for (const [kind, list] of column.pooled.counts.entries()) list.set(row, counts[kind]);
        signatures.set(metric, inCommon(column.pooled.pooling.signatureOf(record), signatures.get(metric)));
      }
    }
  }

  function estimateOf({ values, pooled }: Column): Estimate {
    const counts = (pooled?.counts ?? [values]).map((kind) => present(kind.values()));
    const [ofSums, summaries] = [pooled?.pooling.ofSums ?? meanOfSums, counts[0].length];
    const value = ofSums(counts.map(sum), summaries);
    if (summaries < 2) return { value, low: null, high: null };
    return estimate(value, pooledInterval(counts, ofSums, { resamples, confidence, seed }));
  }

  function compare(ours: Column, theirs: Column, pairing: Pairing): CorpusMean["versusBaseline"] {
    const [own, other] = pairing(ours.values.values(), theirs.values.values());
    const topics = own.length;
    if (topics === 0) return undefined;
    if (ours.pooled && theirs.pooled) {
      const theirCounts = theirs.pooled.counts;
      const kinds = ours.pooled.counts.map((kind, k) => pairing(kind.values(), theirCounts[k].values()));
      const side = (i: number): number[][] => kinds.map((pair) => pair[i]);
      return { ...pooledPairedTest([side(0), side(1)], ours.pooled.pooling.ofSums, resamples, seed), topics };
    }
    const differences = own.map((value, i) => value - other[i]);
    return { difference: mean(differences), p: pairedTest([differences], resamples, seed), topics };
  }

  function meansOf(system: SystemColumns, baseline?: SystemColumns): SystemMeans["means"] {
    const pairing =
      baseline && baseline !== system ? pairByTopic(system.topics.values(), baseline.topics.values()) : undefined;
    const entries = [...system.columns].map(([path, column]): [string, CorpusMean] => {
      const theirs = baseline?.columns.get(path);
      const versusBaseline = pairing && theirs && compare(column, theirs, pairing);
      const [better, summaries] = [betterOf(path, column.better), present(column.values.values()).length];
      const remarks = {
        ...((column.better || better === "lower") && { better }),
        ...(summaries < system.topics.length && { summaries }),
      };
      return [path, { ...estimateOf(column), ...remarks, ...(versusBaseline && { versusBaseline }) }];
    });
    return Object.fromEntries(entries);
  }

  /** Tests against the baseline cannot say whether the best system is really ahead of the second. */
  function testNeighbours(all: readonly SystemMeans[], path: string): void {
    const meritOf = ({ means }: SystemMeans): number => signOf(path, means[path].better) * Number(means[path].value);
    const ranked = all.filter(({ means }) => path in means).sort((a, b) => meritOf(b) - meritOf(a));
    for (const [i, { system }] of ranked.slice(1).entries()) {
      const pair = [ranked[i].system, system].map((name) => systems.get(name) as SystemColumns);
      const [ours, theirs] = pair.map(({ columns }) => columns.get(path) as Column);
      const test = compare(ours, theirs, pairByTopic(pair[0].topics.values(), pair[1].topics.values()));
      if (test) ranked[i].means[path].versusNext = { system, ...test };
    }
  }

  function report(): CorpusReport {
    const [first = null] = systems.keys();
    const baseline = options.baseline ?? first;
    if (options.baseline !== undefined && !systems.has(baseline)) {
      const names = [...systems.keys()].filter((name) => name !== null).join(", ") || "none";
      throw new UsageError(`There is no system named "${baseline}" to be the baseline. The records have: ${names}.`);
    }
    const means = [...systems].map(([system, own]) => ({
      system,
      summaries: own.topics.length,
      means: meansOf(own, systems.get(baseline)),
    }));
    const paths = new Set(systems.size > 2 ? means.flatMap((each) => Object.keys(each.means)) : []);
    // A feature is neither good nor bad.
    for (const path of paths) if (!path.startsWith("features.")) testNeighbours(means, path);
    const pooled = signatures.size > 0 && { pooled: Object.fromEntries(signatures) };
    return { resamples, confidence, seed, baseline: systems.size > 1 ? baseline : null, systems: means, ...pooled };
  }

  return { add, report };
}

function newColumn(pooling?: Pooling, counts?: number[]): Column {
  const pooled = pooling && Array.isArray(counts) ? { pooling, counts: counts.map(() => new NumberList()) } : undefined;
  return { values: new NumberList(), pooled };
}

/** A setting on which two signatures differ becomes "var", as in sacreBLEU. */
function inCommon(signature: string, earlier = signature): string {
  const settings = earlier.split("|");
  return signature
    .split("|")
    .map((setting, i) => (setting === settings[i] ? setting : setting.replace(/:.*/, ":var")))
    .join("|");
}

/** A hash, which takes far less memory than a name. With no topic, summaries are paired by their texts, or their id. */
function topicOf(record: ScoredRecord): number | undefined {
  const topic = findLabel(record, "topic") ?? JSON.stringify(findReferences(record) ?? record.source ?? record.id);
  return topic === undefined ? undefined : Number.parseInt(hash("sha1", topic).slice(0, 13), 16);
}

function byPath({ scores, features, nouveau, predictions }: Figures): [string, number][] {
  const under = (prefix: string, figures?: object): [string, number][] =>
    Object.entries(figures ?? {}).map(([name, value]) => [`${prefix}.${name}`, value]);
  return [
    ...Object.entries(scoresByPath(scores)),
    ...under("features", features),
    ...under("nouveau", nouveau),
    ...under("predictions", predictions),
  ].filter(([, value]) => Number.isFinite(value));
}
