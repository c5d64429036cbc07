import { hash } from "node:crypto";
import { UsageError } from "../../errors.ts";
import { findReferences } from "../../records/fields.ts";
import { type BootstrapOptions, meanInterval } from "../../stats/bootstrap.ts";
import { mean, present } from "../../stats/describe.ts";
import { type Estimate, estimate } from "../../stats/estimate.ts";
import { NumberList } from "../../stats/number-list.ts";
import { pairByTopic, pairedTest } from "../../stats/paired-test.ts";
import type { Figures, ScoredRecord } from "../measure/scorer.ts";

export interface CorpusOptions extends BootstrapOptions {
  /** The system against which the others are tested. Default: the first. */
  baseline?: string;
}

export interface CorpusMean extends Estimate {
  /** Against the baseline, on the topics that both have: the mean difference and its two-sided p-value. */
  versusBaseline?: { difference: number; p: number; topics: number };
}

export interface SystemMeans {
  /** Null for records that name no system. */
  system: string | null;
  summaries: number;
  /** By the path of the figure in a record, such as "scores.rouge2.f1". */
  means: Record<string, CorpusMean>;
}

export interface CorpusReport extends Required<BootstrapOptions> {
  /** Null if there is only one system. */
  baseline: string | null;
  systems: SystemMeans[];
}

/** Gathers scored records, keeping their figures and none of their text. */
export interface Corpus {
  /** `figures` defaults to all that the record holds. */
  add(record: ScoredRecord, figures?: Figures): void;
  report(): CorpusReport;
}

/** One system's summaries: the topic of each, and by path each one's figure, or NaN. */
interface SystemColumns {
  topics: NumberList;
  columns: Map<string, NumberList>;
}

export function createCorpus(options: CorpusOptions = {}): Corpus {
  const { resamples = 1000, confidence = 0.95, seed = 0 } = options;
  const systems = new Map<string | null, SystemColumns>();

  function add(record: ScoredRecord, figures: Figures = record): void {
    const name = record.system === undefined ? null : String(record.system);
    const system: SystemColumns = systems.get(name) ?? { topics: new NumberList(), columns: new Map() };
    systems.set(name, system);
    const row = system.topics.length;
    system.topics.set(row, topicOf(record));
    for (const [path, value] of byPath(figures)) {
      const column = system.columns.get(path) ?? new NumberList();
      system.columns.set(path, column);
      column.set(row, value);
    }
  }

  function meansOf(system: SystemColumns, baseline?: SystemColumns): SystemMeans["means"] {
    const pairing =
      baseline && baseline !== system ? pairByTopic(system.topics.values(), baseline.topics.values()) : undefined;
    const entries = [...system.columns].map(([path, column]): [string, CorpusMean] => {
      const values = present(column.values());
      const result =
        values.length > 1
          ? estimate(mean(values), meanInterval(values, { resamples, confidence, seed }))
          : { value: values[0], low: null, high: null };
      const differences = pairing?.(column.values(), baseline?.columns.get(path)?.values() ?? []) ?? [];
      if (differences.length === 0) return [path, result];
      const p = pairedTest(differences, resamples, seed);
      return [path, { ...result, versusBaseline: { difference: mean(differences), p, topics: differences.length } }];
    });
    return Object.fromEntries(entries);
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
    return { resamples, confidence, seed, baseline: systems.size > 1 ? baseline : null, systems: means };
  }

  return { add, report };
}

/** A hash, which takes far less memory than a name. Summaries with no topic are paired by their references. */
function topicOf(record: ScoredRecord): number {
  const topic =
    record.topic === undefined ? JSON.stringify(findReferences(record) ?? record.source ?? "") : String(record.topic);
  return Number.parseInt(hash("sha1", topic).slice(0, 13), 16);
}

function byPath({ scores, features, nouveau, predictions }: Figures): [string, number][] {
  const under = (prefix: string, figures?: object): [string, number][] =>
    Object.entries(figures ?? {}).map(([name, value]) => [`${prefix}.${name}`, value]);
  return [
    ...Object.entries(scores).flatMap(([metric, score]) => under(`scores.${metric}`, score)),
    ...under("features", features),
    ...under("nouveau", nouveau),
    ...under("predictions", predictions),
  ].filter(([, value]) => Number.isFinite(value));
}
