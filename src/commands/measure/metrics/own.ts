// Metrics that users bring: a column of the records, or a function.
import { messageOf, option, SumscopeError, UsageError } from "../../../errors.ts";
import { firstOfEach, type Warn, warnerOf } from "../../../observer.ts";
import type { Better } from "../../../quality/verdict.ts";
import { numberAt, numericFields, spelledAs, valueAt } from "../../../records/fields.ts";
import type { InputRecord } from "../../../records/record.ts";
import type { Metric, MetricOptions, MetricScore } from "./metric.ts";

export function columnMetric(name: string, better?: Better): Metric {
  function read(record: InputRecord): number | undefined {
    const path = spelledAs(name, Object.keys(record));
    if (valueAt(record, path) !== undefined) return numberAt(record, path);
    const numbers = numericFields([record]).join(", ") || "none";
    throw new SumscopeError(
      `The record has no "${name}" (its numbers are: ${numbers}). ` +
        `Check ${option("metricColumns")}, or give null for a missing value.`,
    );
  }
  return {
    check: read,
    create(warn) {
      const toScore = scoresOrGaps(name, better, warn);
      return (record, label) => toScore(read(record), label);
    },
  };
}

export function customMetric(
  name: string,
  measure: NonNullable<MetricOptions["customMetrics"]>[string],
  better?: Better,
): Metric {
  if (typeof measure !== "function") throw new UsageError(`The metric ${name} must be a function of a record.`);
  function failed(error: unknown): never {
    throw new SumscopeError(`The metric ${name} failed: ${messageOf(error)}`, { cause: error });
  }
  function call(record: InputRecord): unknown {
    try {
      const value = measure(record);
      return value instanceof Promise ? value.catch(failed) : value;
    } catch (error) {
      failed(error);
    }
  }
  function checked(value: unknown): number | undefined {
    if (value === null || Number.isFinite(value)) return (value as number | null) ?? undefined;
    if (!(value instanceof Promise)) failed(`it gave ${String(value)}, which is neither a finite number nor null.`);
    value.catch(() => {});
    throw new UsageError(`The metric ${name} gives a promise, which a scorer cannot wait for. Use scoreAll.`);
  }
  return {
    check() {},
    create(warn) {
      const toScore = scoresOrGaps(name, better, warn);
      return (record, label) => toScore(checked(call(record)), label);
    },
    async load({ options }) {
      const toScore = scoresOrGaps(name, better, warnerOf(options));
      return { measure: async (record, label) => toScore(checked(await call(record)), label) };
    },
  };
}

/** A missing value gives no score, and the first one a warning. */
function scoresOrGaps(
  name: string,
  better: Better | undefined,
  warn: Warn,
): (value: number | undefined, label: string) => MetricScore | undefined {
  const warnOnce = firstOfEach(warn);
  return (value, label) => {
    if (value !== undefined) return { value, ...(better && { better }) };
    warnOnce(`${label}: ${name} has no value. Records without one are left out of its means and tests.`, name);
    return undefined;
  };
}
