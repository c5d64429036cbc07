// One text's links to its source: by the method that reads an encoder, or by those that read a summarizer.
import type { Alignment, Matrix } from "../../align/alignment.ts";
import { contextualBeliefs, denseRows, linksOf } from "../../align/contextual/contextual.ts";
import { type Encoder, languageCaveat } from "../../align/contextual/encoder.ts";
import { methodsFor, rowsFor } from "../../align/methods.ts";
import { createTask, type Rows, type SummarizerMethod, type Task } from "../../align/task.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, startTask, warn } from "../../observer.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { nonEmptySource, nonEmptySummary, tokenizeSummary } from "../../scoring/tokens.ts";
import { splitWords } from "../../text/words.ts";

/** A matrix is the only part of a result that grows with the product of the two texts' lengths. */
const MOST_CELLS = 2e6;

const LABELS = { end: "<eos>", null: "<null>" };

type Links = Omit<Alignment, "aligned">;

export async function linkByEncoder(
  encoder: Encoder,
  source: string,
  text: string,
  options: Observer & { matrices?: boolean },
): Promise<Links> {
  const caveat = languageCaveat(encoder, [source, text]);
  if (caveat) warn(options, caveat);
  const beliefs = await contextualBeliefs(encoder, source, text, startTask(options, "aligning"));
  const words = { sourceWords: splitWords(source), summaryWords: splitWords(text) };
  const [width, height] = [words.sourceWords.length, words.summaryWords.length];
  const links = linksOf(beliefs).map((link) => ({ ...link, score: rounded(link.score) }));
  const found: Links = { method: "contextual", ...words, links, omitted: omittedOf(links, width), truncated: false };
  if (!options.matrices) return found;
  if (width * height <= MOST_CELLS)
    return { ...found, matrices: { contextual: matrixOf(words, denseRows(beliefs, width)) } };
  warn(options, `A matrix of ${height} by ${width} words is too large to keep. The links are all there.`);
  return found;
}

export async function linkBySummarizer(task: Task, method: SummarizerMethod, wantsMatrices: boolean): Promise<Links> {
  const { model, sourceWords, summaryWords, columns, frame } = task;
  const rowsOf = rowsFor(task);
  const links = (await rowsOf(method)).flatMap(({ kind, weights, pick }, summary) =>
    kind === "word" && pick !== null ? { source: pick, summary, score: rounded(weights[pick]) } : [],
  );
  const read = { sourceWords: sourceWords.slice(0, columns.length), summaryWords };
  const matrices: Alignment["matrices"] = {};
  for (const each of wantsMatrices ? methodsFor(model) : []) matrices[each] = matrixOf(read, await rowsOf(each));
  return {
    method,
    sourceWords,
    summaryWords,
    links,
    omitted: omittedOf(links, columns.length),
    ...(frame.truncated && { unreadWords: sourceWords.length - columns.length }),
    truncated: frame.truncated,
    ...(wantsMatrices && { matrices }),
  };
}

export function taskFor(model: Summarizer, record: InputRecord, text: string): Task {
  const source = sourceOf(record);
  const frame = nonEmptySource(model.frame(source));
  const tokens = tokenizeSummary(model, text, record.summaryTokens);
  return createTask(model, { text: source, frame }, { text, tokens: text.trim() ? nonEmptySummary(tokens) : tokens });
}

/** Those of the first `read` source words that have no link. */
export function omittedOf(links: Alignment["links"], read: number): number[] {
  const linked = new Set(links.map(({ source }) => source));
  return [...Array(read).keys()].filter((i) => !linked.has(i));
}

export function matrixOf(
  { sourceWords, summaryWords }: Pick<Alignment, "sourceWords" | "summaryWords">,
  rows: Rows,
): Matrix {
  return {
    columns: sourceWords.map(({ text }) => text),
    rows: rows.map(({ kind, weights, ...picks }, j) => ({
      kind,
      label: kind === "word" ? summaryWords[j].text : LABELS[kind],
      weights: weights.map(rounded),
      ...picks,
    })),
  };
}

export const rounded = (weight: number): number => Number(weight.toFixed(4));
