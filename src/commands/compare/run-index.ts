// Reads a run once for `compare`. What pairs a result stays in memory, and what is compared waits on disk.

import { createHash, hash } from "node:crypto";
import { z } from "zod";
import { SumscopeError } from "../../errors.ts";
import type { Keyed } from "../../explain/comparison/pairing.ts";
import type { Tokenized } from "../../explain/comparison/words.ts";
import { MODES } from "../../explain/modes.ts";
import { type Observer, startTask } from "../../observer.ts";
import { storedCount as count } from "../../records/stored.ts";
import type { Extent } from "../../runs/line-file.ts";
import type { Spool } from "../../runs/spool.ts";
import { type ExplainedRun, intact } from "../explain/explained-run.ts";
import { resultsOf } from "../results.ts";

const probability = z.number().nonnegative();

const Result = z
  .object({
    id: z.union([z.string(), z.number()]).optional(),
    source: z.string(),
    summary: z.string(),
    truncated: z.boolean(),
    sentences: z.array(z.object({ end: count })),
    decisions: z.array(
      z.object({
        start: count,
        end: count,
        mode: z.enum(MODES),
        p: z.object({ full: probability, empty: probability, lm: probability }),
        distance: z.object({ lm: z.number(), empty: z.number() }),
      }),
    ),
    words: z.array(z.object({ start: count, end: count, pos: z.string(), decision: count })),
  })
  .refine(({ words, decisions }) => words.every(({ decision }) => decision < decisions.length), {
    path: ["words"],
    error: "a word's token is missing",
  });

/** Fields that hold for one model only. */
const OF_ONE_MODEL = ["truncated", "sentences", "sourceTokens", "summaryTokens", "decisions", "words", "focus"];

export interface Indexed extends Keyed, Extent {
  where: string;
  sourceRead: number;
}

export interface Stored extends Tokenized {
  record: { id?: string | number; source: string; summary: string };
}

export interface RunIndex {
  results: Indexed[];
  /** How many records failed, and the ids of those that had one. */
  failed: { records: number; ids: Set<string> };
  /** Of all that a comparison takes from the run. */
  digest: string;
}

const keyOf = (text: string): string => hash("sha1", text, "base64");

export async function indexRun(run: ExplainedRun, spool: Spool, observer: Observer): Promise<RunIndex> {
  const progress = startTask(observer, `reading ${run.folder}`);
  const digest = createHash("sha256");
  const results: Indexed[] = [];
  for await (const { where, value } of resultsOf(run)) {
    const { id, source, summary, truncated, sentences, decisions, words } = intact(Result, value, where);
    const fields = Object.entries(value as object).filter(([field]) => !OF_ONE_MODEL.includes(field));
    const stored = JSON.stringify({ record: Object.fromEntries(fields), decisions, words });
    const sourceRead = truncated ? (sentences.at(-1)?.end ?? 0) : source.length;
    digest.update(`${stored}${sourceRead}`);
    const { offset, length } = spool.add(stored);
    results.push({ id, source: keyOf(source), summary: keyOf(summary), where, sourceRead, offset, length });
    progress(Math.min(1, results.length / (run.manifest.finished?.results || Infinity)));
  }
  if (results.length === 0) throw new SumscopeError(`${run.folder} holds no results. See its errors.jsonl.`);

  const failed = { records: 0, ids: new Set<string>() };
  for await (const { value } of run.errors()) {
    failed.records++;
    if (value?.id !== undefined) failed.ids.add(String(value.id));
  }
  return { results, failed, digest: digest.update(JSON.stringify([...failed.ids])).digest("hex") };
}
