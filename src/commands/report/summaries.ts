// The reports of `score` and `summarize`.
import { cleanRecord } from "../../quality/cleaning.ts";
import { type RougeSettings, rougeSettings } from "../../quality/rouge/settings.ts";
import { valueAt } from "../../records/fields.ts";
import { findReferences, type InputRecord, toRecord } from "../../records/record.ts";
import { isJudgementInDoubt, isReplacement, JUDGEMENT_IN_DOUBT } from "../../records/replaced-summary.ts";
import type { Judged, JudgedPoint, SystemTable } from "../../report/data.ts";
import type { Named } from "../../report/origin.ts";
import { readingOf } from "../../report/reading.ts";
import type { SummaryList } from "../../report/summaries.ts";
import { METRICS } from "../measure/metrics/table.ts";
import { type Content, type Results, sampleResults, systemOf } from "./content.ts";

const LIMITS = { items: 5000, bytes: 40e6 };
/** With more, the field can hardly be naming systems, and their totals are not kept. */
const MOST_SYSTEMS = 500;
const NUMBER_FIELDS = ["predictions", "scores", "nouveau", "features", "human"];
const HUMAN = "human.";

/** Numbers by their path in a record. */
type Numbers = Map<string, number>;

interface Kept extends Named, Pick<InputRecord, "summary" | "source"> {
  replaces?: true;
  references: string[];
  numbers: Numbers;
}

/** By path. `pooled` sums the counts of a metric such as BLEU. */
type Totals = Map<string, { sum: number; count: number; pooled?: number[] }>;

export async function gatherSummaries(run: Results): Promise<Content> {
  const settings = rougeSettings(
    run.manifest.command === "score" ? (run.manifest.settings as Partial<RougeSettings>) : { profile: "unicode" },
  );
  const totalsBySystem = new Map<string, Totals>();
  let leftOut = false;
  /** Those of the summary that is shown. `summarize` works out none, so any beside its summary are another's. */
  function ownNumbers(record: InputRecord): Numbers {
    if (run.manifest.command === "summarize" && isReplacement(record)) return new Map();
    if (!isJudgementInDoubt(record)) return numbersOf(record);
    leftOut = true;
    return numbersOf({ ...record, human: undefined });
  }
  const { items, ...counts } = await sampleResults(run, {
    limits: LIMITS,
    keep(result: InputRecord, name): Kept {
      const record = cleanRecord(toRecord(result), settings);
      const { summary, source } = record;
      const [replaces, numbers] = [isReplacement(result) || undefined, ownNumbers(result)];
      return { ...name, replaces, summary, source, references: findReferences(record) ?? [], numbers };
    },
    visit: (result) => result.human && addTo(totalsBySystem, result, ownNumbers(result)),
  });
  const humanScoresLeftOut = leftOut ? `Human scores are left out. ${JUDGEMENT_IN_DOUBT}` : undefined;
  const summaries = { ...listOf(items, settings), humanScoresLeftOut };
  const corpus = run.analysis("corpus") as SystemTable | undefined;
  const systems = corpus?.systems?.length ? corpus : undefined;
  const judged = judgedOf(items, totalsBySystem, summaries.columns);
  return { ...counts, views: { summaries, systems, judged } };
}

function numbersOf(record: InputRecord): Numbers {
  const numbers: Numbers = new Map();
  function visit(value: unknown, path: string): void {
    if (typeof value === "number") numbers.set(path, value);
    else if (typeof value === "object" && value !== null && !Array.isArray(value)) {
      for (const [key, child] of Object.entries(value)) visit(child, `${path}.${key}`);
    }
  }
  for (const field of NUMBER_FIELDS) visit(record[field], field);
  return numbers;
}

/** Only summaries that people judged count, so that both axes of a system's point describe the same ones. */
function addTo(totalsBySystem: Map<string, Totals>, record: InputRecord, numbers: Numbers): void {
  const system = systemOf(record);
  const isJudged = [...numbers.keys()].some((path) => path.startsWith(HUMAN));
  if (system === undefined || !isJudged || totalsBySystem.size > MOST_SYSTEMS) return;
  const totals: Totals = totalsBySystem.get(system) ?? new Map();
  totalsBySystem.set(system, totals);
  for (const [path, value] of numbers) {
    const total = totals.get(path) ?? { sum: 0, count: 0 };
    totals.set(path, total);
    total.sum += value;
    const counts = valueAt(record, path.replace(/value$/, "counts"));
    const isPooled = Array.isArray(counts) && (total.pooled || total.count === 0);
    total.pooled = isPooled ? counts.map((count, i) => count + (total.pooled?.[i] ?? 0)) : undefined;
    total.count++;
  }
}

function listOf(kept: readonly Kept[], settings: RougeSettings): SummaryList {
  const columns = [...new Set(kept.flatMap(({ numbers }) => [...numbers.keys()]))];
  const indices = new Map<string, number>();
  const indexOf = (text: string): number => indices.get(text) ?? indices.set(text, indices.size).size - 1;
  const rows = kept.map(({ summary = "", source, references, numbers, ...row }) => ({
    ...row,
    summary: indexOf(summary),
    references: references.map(indexOf),
    source: source === undefined ? undefined : indexOf(source),
    values: columns.map((path) => numbers.get(path) ?? null),
  }));
  const texts = [...indices.keys()];
  const compared = rows.flatMap(({ summary, references, source = summary }) =>
    references.length > 0 ? [summary, ...references] : [summary, source],
  );
  return { columns, rows, texts, reading: readingOf(texts, new Set(compared), settings) };
}

function judgedOf(kept: readonly Kept[], totalsBySystem: Map<string, Totals>, columns: string[]): Judged | undefined {
  const human = columns.filter((path) => path.startsWith(HUMAN));
  const figures = columns.filter((path) => !path.startsWith(HUMAN));
  if (human.length === 0 || figures.length === 0) return undefined;
  const pointOf = (label: string, numbers: Numbers): JudgedPoint => ({
    label,
    figures: figures.map((path) => numbers.get(path) ?? null),
    human: human.map((path) => numbers.get(path) ?? null),
  });
  const meansOf = (totals: Totals): Numbers =>
    new Map(
      [...totals].map(([path, { sum, count, pooled }]) => [
        path,
        (pooled && METRICS.get(path.split(".")[1])?.pooling?.ofSums(pooled)) ?? sum / count,
      ]),
    );
  const systems = totalsBySystem.size > MOST_SYSTEMS ? [] : [...totalsBySystem];
  return {
    figures,
    human: human.map((path) => path.slice(HUMAN.length)),
    summaries: kept.map(({ label, system, numbers }) => pointOf(system ? `${label} (${system})` : label, numbers)),
    systems: systems.map(([system, totals]) => pointOf(system, meansOf(totals))),
  };
}
