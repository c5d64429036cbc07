// What the gatherers of a report's content share.
import { messageOf, SumscopeError } from "../../errors.ts";
import type { InputRecord } from "../../records/record.ts";
import { plainLabel } from "../../records/record.ts";
import type { PageData } from "../../report/data.ts";
import type { Named } from "../../report/origin.ts";
import { createSample, type SampleLimits } from "../../report/sample.ts";
import type { Run } from "../../runs/open-run.ts";
import type { Span } from "../../text/span.ts";

/** Those of a run folder, or those of one kind in a file, which has no settings and no analyses. */
export interface Results extends Pick<Run, "results" | "analysis">, Partial<Pick<Run, "errors">> {
  folder?: string;
  manifest: Pick<Run["manifest"], "command" | "settings" | "shard" | "judging">;
}

export interface Content {
  views: Omit<PageData, "run">;

  /** How many results the page holds, and how many the run has. */
  shown: number;
  total: number;
  /** What sets apart those that it holds, such as "riskiest", if they are not a random sample. */
  chosenAs?: string;
  /** What every view must say. */
  cautions?: string[];
  /** These join the manifest's. */
  notes?: string[];
}

interface Sampling<Result, Item> {
  limits: SampleLimits;
  /** Those that a result must have to be kept. */
  fields?: readonly string[];
  keep(result: Result, name: Named): Item;
  /** Sees every result, kept or not. */
  visit?(result: Result): void;
  /** The lowest are kept. By default they are drawn at random. */
  ticketOf?(result: Result): number;
}

type Sampled<Item> = { items: Item[] } & Pick<Content, "shown" | "total">;

export async function sampleResults<Result extends object, Item>(
  run: Results,
  { limits, fields = [], keep, visit, ticketOf }: Sampling<Result, Item>,
): Promise<Sampled<Item>> {
  const sample = createSample<Item>(limits);
  for await (const { where, value } of run.results()) {
    const result = value as Result & Pick<InputRecord, "id" | "system">;
    function make(): { item: Item; bytes: number } {
      requireFields(result, fields);
      const item = keep(result, { label: String(result.id ?? `#${sample.offered()}`), system: systemOf(result) });
      return { item, bytes: JSON.stringify(item).length };
    }
    try {
      visit?.(result);
      sample.offer(make, ticketOf?.(result));
    } catch (error) {
      throw new SumscopeError(
        `${where} is not a result of ${run.manifest.command}. Mend or remove that line. (${messageOf(error)})`,
      );
    }
  }
  const items = sample.items();
  return { items, shown: items.length, total: sample.offered() };
}

export const SMALL_ITEMS: SampleLimits = { items: 5000, bytes: Infinity };

/** For results that the page takes as they are. */
export function wholeResults<Result extends object>(run: Results, fields: string[]): Promise<Sampled<Result>> {
  return sampleResults(run, { limits: SMALL_ITEMS, fields, keep: (result: Result) => result });
}

/** For a command whose one result is about a whole run. */
export async function onlyResult<Result extends object>(
  run: Results,
  fields: string[],
  viewsOf: (result: Result) => Content["views"],
): Promise<Content> {
  const { items, ...counts } = await wholeResults<Result>(run, fields);
  if (items.length > 1) {
    throw new SumscopeError(`There are several results of ${run.manifest.command}. Give each a file of its own.`);
  }
  return { ...counts, views: items.length > 0 ? viewsOf(items[0]) : {} };
}

export function requireFields(result: object, fields: readonly string[]): void {
  const missing = fields.find((field) => ((result as Record<string, unknown>)[field] ?? null) === null);
  if (missing !== undefined) throw new SumscopeError(`It has no "${missing}".`);
}

/** A page must not mark the wrong characters. A span that carries its text is held to it. */
export function requireFit(name: string, text: string, spans: readonly (Span & { text?: string })[]): void {
  const fits = ({ start, end, text: own }: (typeof spans)[number]): boolean =>
    end <= text.length && (own === undefined || own === text.slice(start, end));
  if (spans.every(fits)) return;
  throw new SumscopeError(`Its offsets do not fit its ${name}. That text was changed, or "offsetUnit" was removed.`);
}

export function systemOf({ system }: { system?: string | number | null }): string | undefined {
  return system === undefined || system === null ? undefined : plainLabel(system);
}
