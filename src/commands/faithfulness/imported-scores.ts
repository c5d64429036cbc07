// Attributions made by another tool, or by another run, for the decisions of a run.
import { existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import { failAt, SumscopeError } from "../../errors.ts";
import { convertedAt } from "../../records/offsets.ts";
import { readRecords } from "../../records/read.ts";
import { checked, storedCount } from "../../records/stored.ts";
import { toUtf16 } from "../../text/code-points.ts";
import type { Span } from "../../text/span.ts";
import { type Explained, openExplainedRun } from "../explain/explained-run.ts";

const Line = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().min(1).optional(),
  scores: z.array(z.array(z.number()).nullable()),
  spans: z.array(z.object({ start: storedCount, end: storedCount })).optional(),
});

const LINE_ADVICE =
  'Give lines such as {"id": "a", "method": "mine", "scores": [[0.1, 0.7], [0.4, 0.2]]}, with a row for each ' +
  "decision and a number for each of sourceTokens.";

interface Imported {
  where: string;
  /** A row for each decision. */
  rows: (Float32Array | undefined)[];
  /** What the columns stand for, if not the run's `sourceTokens`. */
  spans?: Span[];
  /** The summary's tokens, if the scores come from a run. */
  tokens?: number[];
}

/** By method, and then by the document's id or, if it has none, its place. */
export type ImportedScores = Map<string, Map<string, Imported>>;

const keyOf = (id: string | number | undefined, place: number): string =>
  id === undefined ? `place ${place + 1}` : `id ${id}`;

export async function importScores(paths: readonly string[]): Promise<ImportedScores> {
  const methods: ImportedScores = new Map();
  function add(method: string, id: string | number | undefined, place: number | undefined, imported: Imported): void {
    const documents = methods.get(method) ?? new Map<string, Imported>();
    methods.set(method, documents);
    const key = keyOf(id, place ?? documents.size);
    const earlier = documents.get(key);
    if (earlier) {
      throw new SumscopeError(`${imported.where}: ${method} already has scores for ${key} (${earlier.where}).`);
    }
    documents.set(key, imported);
  }
  const compact = (row?: number[] | null): Float32Array | undefined => (row ? Float32Array.from(row) : undefined);

  for (const path of paths) {
    if (existsSync(path) && statSync(path).isDirectory()) {
      const run = openExplainedRun(path);
      for await (const { id, place, where, decisions } of run.documents()) {
        for (const method of run.settings.methods.filter((name) => name !== "random" && name !== "lead")) {
          const rows = decisions.map(({ attribution }) => compact(attribution?.[method]));
          add(`${basename(path)}:${method}`, id, place, { where, rows, tokens: decisions.map(({ token }) => token) });
        }
      }
      continue;
    }
    for await (const { where, record, error } of readRecords(path, { asIs: true })) {
      if (error) failAt(where, error);
      const line = checked(Line, record, `${where} is wrong`, LINE_ADVICE);
      const { id, method = basename(path).replace(/\..*/, ""), scores, spans } = line;
      add(method, id, undefined, { where, rows: scores.map(compact), spans });
    }
  }
  return methods;
}

/** For each decision of a document, a method's score of each source token, if it has any. Spans are in the run's `unit`. */
export function scoresFor(
  documents: Map<string, Imported>,
  document: Explained,
  unit?: unknown,
): (Float32Array | undefined)[] {
  const { id, place, decisions, sourceTokens } = document;
  const imported = documents.get(keyOf(id, place));
  if (!imported) return [];
  const { where, rows, spans, tokens } = imported;
  if (tokens && `${tokens}` !== `${decisions.map(({ token }) => token)}`) {
    throw new SumscopeError(`${where} explains another summary than ${document.where}. Explain the same in both runs.`);
  }
  if (rows.length !== decisions.length) {
    throw new SumscopeError(
      `${where} has ${rows.length} rows of scores, but the summary has ${decisions.length} decisions. ` +
        "Leave out the decoder's start tokens and the closing token, and write null for a row without scores.",
    );
  }
  const columns = (spans ?? sourceTokens).length;
  const odd = rows.find((row) => row && row.length !== columns);
  if (odd) {
    throw new SumscopeError(
      `${where} has a row of ${odd.length} scores for ${columns} ${spans ? "spans" : "source tokens"}. ` +
        'Score each of the run\'s sourceTokens, or say what the columns are in "spans".',
    );
  }
  if (!spans) return rows;
  const own = unit === "code-points" ? convertedAt(spans, [], toUtf16(document.source)) : spans;
  const overlapping = sourceTokens.map(({ start, end }) =>
    [...own.keys()].filter((i) => start !== null && end !== null && own[i].start < end && own[i].end > start),
  );
  const strongest = (row: Float32Array, columns: number[]): number =>
    Math.max(0, ...columns.map((i) => Math.abs(row[i])));
  return rows.map((row) => row && Float32Array.from(overlapping, (columns) => strongest(row, columns)));
}
