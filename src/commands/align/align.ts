import type { Alignment } from "../../align/alignment.ts";
import { type Encoder, isEncoder } from "../../align/contextual/encoder.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { inOffsets } from "../../records/offsets.ts";
import type { Joined, Texts } from "../../records/record.ts";
import { type Aligner, type AlignOptions, alignRecord } from "./aligner.ts";
import { type ContextualOptions, encoderAligner } from "./by-encoder.ts";
import { summarizerAligner } from "./by-summarizer.ts";

/** Links each word of the record's `summary` to its source: failing that of its `reference`, or of a generated one. */
export async function align<Fields extends { source: Texts }>(
  model: Encoder | Summarizer,
  record: Fields,
  options: ContextualOptions | AlignOptions = {},
): Promise<Omit<Fields, keyof Alignment> & Joined<Fields> & Alignment & { summary?: string }> {
  const aligner = await alignerOf(model, options);
  try {
    const result: object = await inOffsets(record, options, (given) => alignRecord(aligner, given, options));
    return result as Fields & Joined<Fields> & Alignment;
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
