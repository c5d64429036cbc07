// What `align run` is with either kind of model: a summarizer, or an encoder.

import type { Alignment, Matrix } from "../../align/alignment.ts";
import { fittedRounds } from "../../align/contextual/contextual.ts";
import { DEFAULT_ENCODER, type Encoder } from "../../align/contextual/encoder.ts";
import { METHOD_NAMES } from "../../align/methods.ts";
import type { Rows } from "../../align/task.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import type { GenerationOptions } from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, warn } from "../../observer.ts";
import type { OffsetOptions } from "../../records/offsets.ts";
import { findReferences, type InputRecord } from "../../records/record.ts";
import { describeRun, digestOf, identityOf, type RunDescription } from "../../runs/manifest.ts";
import { inputSettingsOf } from "../models.ts";
import { choice, type Given, model, toggle } from "../options.ts";
import type { writeSummary } from "../summarize/summarize.ts";

const LABELS = { end: "<eos>", null: "<null>" };

export const OPTIONS = {
  method: choice("by default contextual, the most accurate, or combined if a model is named", METHOD_NAMES),
  matrices: { ...toggle("also return the full matrix of every method that the model allows"), flag: false as const },
  generate: {
    ...toggle("align the model's own summary even if the record has a summary or a reference"),
    default: false,
  },
};

export const ENCODER = { encoder: model<Encoder>(`the model of the method contextual (default: ${DEFAULT_ENCODER})`) };

export interface AlignOptions extends Given<typeof OPTIONS>, GenerationOptions, OffsetOptions, Observer {}

export function usesEncoder(methods: readonly string[], { encoder }: Given<typeof ENCODER>): boolean {
  if (methods.includes("contextual")) return true;
  if (encoder === undefined) return false;
  throw new UsageError(`Only the method contextual reads ${option("encoder")}. Add ${option("method", "contextual")}.`);
}

/** What stays the same from one record to the next. */
export interface Aligner {
  description: RunDescription;
  generate?: boolean;
  summarize(record: InputRecord, observer: Observer): ReturnType<typeof writeSummary>;
  /** `written` says that the text has just come from `summarize`. */
  link(record: InputRecord, text: string, observer: Observer, written: boolean): Promise<Omit<Alignment, "aligned">>;
}

/** The fields to add to the record. */
export async function alignRecord(aligner: Aligner, given: InputRecord, observer: Observer): Promise<Alignment> {
  const reference = findReferences(given)?.[0];
  const writes = aligner.generate || (given.summary ?? reference) === undefined;
  const written = writes ? await aligner.summarize(given, observer) : {};
  const record = { ...given, ...written };
  const text = record.summary ?? reference ?? "";
  if (!text.trim()) {
    if (!writes) throw new SumscopeError(`The summary is empty. Use ${option("generate")} to align the model's own.`);
    warn(observer, `The model wrote an empty summary. Try ${option("minLength")}.`);
  }
  const aligned = record.summary === undefined ? "reference" : "summary";
  return { ...written, aligned, ...(await aligner.link(record, text, observer, writes)) };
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
  return describeRun(command, models, settings);
}
