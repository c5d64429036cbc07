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
import { type Content, type Results, requireFit, sampleResults } from "../report/content.ts";

const LIMITS = { items: 1000, bytes: 60e6 };

export async function gather(run: Results): Promise<Content> {
  const saved = run.folder === undefined ? undefined : savedFigures(run, run.folder);
  // Without a folder, the figures are worked out again from the results, which do not name their runs.
  const resampling = settingsOf(RESAMPLING, {});
  const tally = new ChangeTally(resampling);
  const { items, ...counts } = await sampleResults(run, {
    limits: LIMITS,
    fields: ["source", "summary", "sourceRead", "words"],
    visit: (result: ComparedSummary) => saved || tally.add(result, hash("sha256", result.source)),
    keep({ source, summary, sourceRead, words }, name): ComparedOutline {
      requireFit("summary", summary, words);
      return JSON.parse(JSON.stringify({ ...name, source, summary, sourceRead, words }, toFourDigits));
    },
  });
  const runs = both((side) => ({ folder: `the ${side} run`, model: "An unnamed model", signature: "" }));
  const figures = saved ?? { runs, confidence: resampling.confidence, caveats: [], ...tally.table() };
  return { ...counts, views: { comparison: { figures, summaries: items } } };
}

function toFourDigits(_: string, value: unknown): unknown {
  return typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(4)) : value;
}

function savedFigures(run: Results, folder: string): ComparisonExcerpt["figures"] {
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
  const { movedMost: _, ...figures } = stored as Comparison;
  return figures;
}
