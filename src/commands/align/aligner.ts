// What `align run` is with either kind of model: a summarizer, or an encoder.
import type { AlignMethod, Alignment, Matrix } from "../../align/alignment.ts";
import { fittedRounds } from "../../align/contextual/beliefs.ts";
import type { Encoder } from "../../align/contextual/encoder.ts";
import type { Rows } from "../../align/task.ts";
import { option, SumscopeError } from "../../errors.ts";
import type { GenerationOptions } from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, warn } from "../../observer.ts";
import { findReferences } from "../../records/fields.ts";
import type { OffsetOptions } from "../../records/offsets.ts";
import { type InputRecord, sourceOf, toRecord } from "../../records/record.ts";
import type { RunDescription } from "../../runs/manifest.ts";
import { digestOf, identityOf, inputSettingsOf, signatureOf } from "../run/signature.ts";
import type { Summarized } from "../summarize/summarize.ts";

const LABELS = { end: "<eos>", null: "<null>" };

export interface AlignOptions extends GenerationOptions, OffsetOptions, Observer {
  /** By default "combined". */
  method?: AlignMethod;
  /** Also return the full matrix of every method that the model allows. */
  matrices?: boolean;
  /** Align the model's own summary even if the record has a summary or a reference. */
  generate?: boolean;
}

/** What stays the same from one record to the next. */
export interface Aligner {
  description: RunDescription;
  generate?: boolean;
  summarize(record: { source: string }, observer: Observer): Promise<Summarized>;
  /** `written` says that the text has just come from `summarize`. */
  link(record: InputRecord, text: string, observer: Observer, written: boolean): Promise<Omit<Alignment, "aligned">>;
  /** Frees any model that it has loaded itself. */
  dispose?(): Promise<void>;
}

export async function alignRecord(
  aligner: Aligner,
  given: object,
  observer: Observer,
): Promise<InputRecord & Alignment> {
  const { matrices: _, unreadWords: __, ...input } = toRecord(given);
  const reference = findReferences(input)?.[0];
  const writes = aligner.generate || (input.summary ?? reference) === undefined;
  const record: InputRecord = writes
    ? { ...(await aligner.summarize({ ...input, source: sourceOf(input) }, observer)) }
    : input;
  const text = record.summary ?? reference ?? "";
  if (!text.trim()) {
    if (!writes) throw new SumscopeError(`The summary is empty. Use ${option("generate")} to align the model's own.`);
    warn(observer, `The model wrote an empty summary. Try ${option("minLength")}.`);
  }
  const aligned = record.summary === undefined ? "reference" : "summary";
  return { ...record, aligned, ...(await aligner.link(record, text, observer, writes)) };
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

export interface AlignModels {
  summarizer?: Summarizer;
  encoder?: Encoder;
}

export function describeWith({ summarizer, encoder }: AlignModels, command: string, own: object): RunDescription {
  const settings = {
    ...(summarizer && inputSettingsOf(summarizer)),
    ...own,
    ...(encoder && { weights: digestOf(fittedRounds()) }),
  };
  const models = {
    ...(encoder && { encoder: identityOf(encoder) }),
    ...(summarizer && { summarizer: identityOf(summarizer) }),
  };
  return { command, signature: signatureOf(command, models, settings), settings, models };
}
