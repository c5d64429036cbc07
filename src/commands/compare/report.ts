import { hash } from "node:crypto";
import { join } from "node:path";
import { SumscopeError } from "../../errors.ts";
import {
  both,
  COMPARISON_VERSION,
  type ComparedSummary,
  type Comparison,
} from "../../explain/comparison/comparison.ts";
import { ChangeTally } from "../../explain/comparison/table.ts";
import { isObject } from "../../records/record.ts";
import type { ComparedOutline, ComparisonExcerpt } from "../../report/data.ts";
import { RESAMPLING } from "../common-options.ts";
import { settingsOf } from "../options.ts";
import { type Content, type Results, requireFields, requireFit, sampleResults, systemOf } from "../report/content.ts";

const LIMITS = { items: 1000, bytes: 60e6 };

export function gather(run: Results): Promise<Content> {
  if (run.folder === undefined) return gatherWithoutFolder(run);
  const { movedMost: _, ...figures } = comparisonOf(run, run.folder);
  return withFigures(run, figures);
}

/** The figures are worked out again from the results, which do not name their runs. */
async function gatherWithoutFolder(compared: Results): Promise<Content> {
  const resampling = settingsOf(RESAMPLING, {});
  const tally = new ChangeTally(resampling);
  await sampleResults(compared, {
    limits: { items: 1, bytes: 0 },
    visit: (result: ComparedSummary) => tally.add(result, hash("sha256", result.source)),
    keep: () => ({ item: null, bytes: 0 }),
  });
  const runs = both((side) => ({ folder: `the ${side} run`, model: "An unnamed model", signature: "" }));
  return withFigures(compared, { runs, confidence: resampling.confidence, caveats: [], ...tally.table() });
}

async function withFigures(run: Results, figures: ComparisonExcerpt["figures"]): Promise<Content> {
  const { items, ...counts } = await sampleResults(run, {
    limits: LIMITS,
    keep(result: ComparedSummary & { system?: string | number }, label) {
      requireFields(result, ["source", "summary", "sourceRead", "words"]);
      const { source, summary, sourceRead, words } = result;
      requireFit("summary", summary, words);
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

function comparisonOf(run: Results, folder: string): Comparison {
  const path = join(folder, "comparison.json");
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
