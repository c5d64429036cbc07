// What the gatherers of a report's content share.

import { messageOf, SumscopeError } from "../../errors.ts";
import { plainLabel } from "../../records/record.ts";
import type { PageData } from "../../report/data.ts";
import { createSample, type SampleLimits } from "../../report/sample.ts";
import type { Run } from "../../runs/open-run.ts";
import type { Span } from "../../text/span.ts";

/** Those of a run folder, or those of one kind in a file, which has no settings and no analyses. */
export interface Results extends Pick<Run, "results" | "analysis">, Partial<Pick<Run, "errors">> {
  folder?: string;
  manifest: Pick<Run["manifest"], "command" | "settings" | "shard" | "judging">;
}

export interface Page {
  data: PageData;
  parts?: string[];
}

export interface Content {
  views: Omit<PageData, "run">;
  parts?: string[];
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
  /** `label` is the result's id, or else its number. */
  keep(result: Result, label: string): { item: Item; bytes: number };
  /** Sees every result, kept or not. */
  visit?(result: Result): void;
  /** The lowest are kept. By default they are drawn at random. */
  ticketOf?(result: Result): number;
}

export async function sampleResults<Result extends object, Item>(
  run: Results,
  { limits, keep, visit, ticketOf }: Sampling<Result, Item>,
): Promise<{ items: Item[]; shown: number; total: number }> {
  const sample = createSample<Item>(limits);
  for await (const { where, value } of run.results()) {
    const result = value as Result & { id?: unknown };
    try {
      visit?.(result);
      sample.offer(() => keep(result, String(result.id ?? `#${sample.offered()}`)), ticketOf?.(result));
    } catch (error) {
      throw new SumscopeError(
        `${where} is not a result of ${run.manifest.command}. Mend or remove that line. (${messageOf(error)})`,
      );
    }
  }
  const items = sample.items();
  return { items, shown: items.length, total: sample.offered() };
}

/** With more, the field can hardly be naming systems, and their totals are not kept. */
export const MOST_SYSTEMS = 500;

export const SMALL_ITEMS: SampleLimits = { items: 5000, bytes: Infinity };

/** For results that the page takes as they are. */
export function wholeResults<Result extends object>(
  run: Results,
  fields: string[],
): Promise<{ items: Result[]; shown: number; total: number }> {
  return sampleResults(run, {
    limits: SMALL_ITEMS,
    keep(item: Result) {
      requireFields(item, fields);
      return { item, bytes: 0 };
    },
  });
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
