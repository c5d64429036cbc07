import { join } from "node:path";
import { SumscopeError } from "../../errors.ts";
import { COMPARISON_VERSION, type ComparedSummary, type Comparison } from "../../explain/comparison/comparison.ts";
import { isObject } from "../../records/record.ts";
import type { ComparedOutline } from "../../report/data.ts";
import type { Run } from "../../runs/open-run.ts";
import { type Content, requireFields, sampleResults, systemOf } from "../report/content.ts";

const LIMITS = { items: 1000, bytes: 60e6 };

export async function gather(run: Run): Promise<Content> {
  const { movedMost: _, ...figures } = comparisonOf(run);
  const { items, ...counts } = await sampleResults(run, {
    limits: LIMITS,
    keep(result: ComparedSummary & { system?: string | number }, label) {
      requireFields(result, ["source", "summary", "sourceRead", "words"]);
      const { source, summary, sourceRead, words } = result;
      const outline: ComparedOutline = { label, system: systemOf(result), source, summary, sourceRead, words };
      const text = JSON.stringify(outline, toFourDigits);
      return { item: JSON.parse(text) as ComparedOutline, bytes: text.length };
    },
  });
  return { ...counts, views: { comparison: { figures, summaries: items } } };
}

function toFourDigits(_: string, value: unknown): unknown {
  return typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(4)) : value;
}

function comparisonOf(run: Run): Comparison {
  const path = join(run.folder, "comparison.json");
  const stored = run.analysis("comparison");
  const { formatVersion, changes } = isObject(stored) ? stored : ({} as Record<string, unknown>);
  if (typeof formatVersion === "number" && formatVersion > COMPARISON_VERSION) {
    throw new SumscopeError(
      `${path} has format version ${formatVersion}, which is newer than this Sumscope. Update it.`,
    );
  }
  if (formatVersion !== COMPARISON_VERSION || !Array.isArray(changes)) {
    throw new SumscopeError(`${path} is missing or damaged. Repeat the compare command to write it.`);
  }
  return stored as Comparison;
}
