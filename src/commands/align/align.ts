import type { Alignment } from "../../align/alignment.ts";
import { type Encoder, isEncoder } from "../../align/contextual/encoder.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { inOffsets } from "../../records/offsets.ts";
import type { Joined, Texts } from "../../records/record.ts";
import { type Aligner, type AlignOptions, alignRecord } from "./aligner.ts";
import { type ContextualOptions, encoderAligner } from "./by-encoder.ts";
import { summarizerAligner } from "./by-summarizer.ts";

/** Links each word of the record's `summary`, or else of its `reference`, to its source by the method `contextual`. */
export function align<Fields extends { source: Texts }>(
  encoder: Encoder,
  record: Fields,
  options?: ContextualOptions,
): Promise<Omit<Fields, keyof Alignment> & Joined<Fields> & Alignment<"contextual"> & { summary?: string }>;
/** Links each word of the record's `summary` to its source: failing that of its `reference`, or of a generated one. */
export function align<Fields extends { source: Texts }>(
  model: Summarizer,
  record: Fields,
  options?: AlignOptions,
): Promise<Omit<Fields, keyof Alignment> & Joined<Fields> & Alignment & { summary?: string }>;
export async function align(
  model: Encoder | Summarizer,
  record: { source: Texts },
  options: ContextualOptions | AlignOptions = {},
): Promise<object> {
  const aligner = await alignerOf(model, options);
  try {
    return await inOffsets(record, options, (given) => alignRecord(aligner, given, options));
  } finally {
    await aligner.dispose?.();
  }
}

/** Each refuses the other's methods. */
export async function alignerOf(
  model: Encoder | Summarizer,
  options: ContextualOptions | AlignOptions,
): Promise<Aligner> {
  return isEncoder(model)
    ? encoderAligner(model, options as ContextualOptions)
    : summarizerAligner(model, options as AlignOptions);
}
