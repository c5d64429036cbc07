import type { AlignMethod, Alignment, Matrix } from "../../align/alignment.ts";
import { methodsFor, rowsFor } from "../../align/methods.ts";
import { createTask, type Rows, type Task } from "../../align/task.ts";
import { option, SumscopeError } from "../../errors.ts";
import type { GenerationOptions } from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, warn } from "../../observer.ts";
import { findReferences } from "../../records/fields.ts";
import { inOffsets, type OffsetOptions } from "../../records/offsets.ts";
import { type InputRecord, type Joined, sourceOf, type Texts, toRecord } from "../../records/record.ts";
import type { RunDescription } from "../../runs/manifest.ts";
import { nonEmptySource, nonEmptySummary, tokenizeSummary } from "../../scoring/tokens.ts";
import { identityOf, inputSettingsOf, signatureOf } from "../run/signature.ts";
import { summarize, warnIfCut } from "../summarize/summarize.ts";

const LABELS = { end: "<eos>", null: "<null>" };

export interface AlignOptions extends GenerationOptions, OffsetOptions, Observer {
  /** By default "combined". */
  method?: AlignMethod;
  /** Also return the full matrix of every method that the model allows. */
  matrices?: boolean;
  /** Align the model's own summary even if the record has a summary or a reference. */
  generate?: boolean;
}

/** Links each word of the record's `summary` to its source: failing that of its `reference`, or of a generated one. */
export async function align<Fields extends { source: Texts }>(
  model: Summarizer,
  record: Fields,
  options: AlignOptions = {},
): Promise<Omit<Fields, keyof Alignment> & Joined<Fields> & Alignment & { summary?: string }> {
  return inOffsets(record, options, (given) => alignRecord(model, given, options));
}

export async function alignRecord<Fields extends object>(
  model: Summarizer,
  given: Fields,
  options: AlignOptions,
): Promise<Fields & Joined<Fields> & Alignment> {
  const [method] = methodsFor(model, [options.method ?? "combined"]);
  const { matrices: _, unreadWords: __, ...input } = toRecord(given);
  const reference = findReferences(input)?.[0];
  const generates = options.generate || (input.summary ?? reference) === undefined;
  const record: InputRecord = generates
    ? { ...(await summarize(model, { ...input, source: sourceOf(input) }, options)) }
    : input;
  const text = record.summary ?? reference ?? "";
  if (!text.trim()) {
    if (!generates)
      throw new SumscopeError(`The summary is empty. Use ${option("generate")} to align the model's own.`);
    warn(options, `The model wrote an empty summary. Try ${option("minLength")}.`);
  }
  const task = taskFor(model, record, text);
  if (!generates) warnIfCut(task.frame, sourceOf(record), options);

  const rowsOf = rowsFor(task);
  const links = (await rowsOf(method)).flatMap(({ kind, weights, pick }, summary) =>
    kind === "word" && pick !== null ? { source: pick, summary, score: rounded(weights[pick]) } : [],
  );
  const matrices: Alignment["matrices"] = {};
  for (const each of options.matrices ? methodsFor(model) : []) matrices[each] = matrixOf(task, await rowsOf(each));
  const linked = new Set(links.map(({ source }) => source));
  return {
    ...(record as Fields & Joined<Fields>),
    aligned: record.summary === undefined ? "reference" : "summary",
    method,
    sourceWords: task.sourceWords,
    summaryWords: task.summaryWords,
    links,
    omitted: [...task.columns.keys()].filter((i) => !linked.has(i)),
    ...(task.frame.truncated && { unreadWords: task.sourceWords.length - task.columns.length }),
    truncated: task.frame.truncated,
    ...(options.matrices && { matrices }),
  };
}

export function taskFor(model: Summarizer, record: InputRecord, text: string): Task {
  const source = sourceOf(record);
  const frame = nonEmptySource(model.frame(source));
  const tokens = tokenizeSummary(model, text, record.summaryTokens);
  return createTask(model, { text: source, frame }, { text, tokens: text.trim() ? nonEmptySummary(tokens) : tokens });
}

function matrixOf({ sourceWords, summaryWords, columns }: Task, rows: Rows): Matrix {
  return {
    columns: sourceWords.slice(0, columns.length).map(({ text }) => text),
    rows: rows.map(({ kind, weights, pick }, j) => ({
      kind,
      label: kind === "word" ? summaryWords[j].text : LABELS[kind],
      weights: weights.map(rounded),
      pick,
    })),
  };
}

const rounded = (weight: number): number => Number(weight.toFixed(4));

export function describeWith(model: Summarizer, command: string, own: object): RunDescription {
  const settings = { ...inputSettingsOf(model), ...own };
  const models = { summarizer: identityOf(model) };
  return { command, signature: signatureOf(command, models, settings), settings, models };
}
