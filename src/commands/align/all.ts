import type { Alignment } from "../../align/alignment.ts";
import { type Encoder, isEncoder } from "../../align/contextual/encoder.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import type { Input } from "../../records/read.ts";
import type { InputRecord } from "../../records/record.ts";
import type { Outcome } from "../../runs/outcome.ts";
import { type BatchOptions, runBatch } from "../run/batch.ts";
import type { AlignOptions } from "./aligner.ts";
import type { ContextualOptions } from "./by-encoder.ts";
import { createTask } from "./task.ts";

/** Aligns each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function alignAll(
  model: Encoder | Summarizer,
  input: Input,
  options: (ContextualOptions | AlignOptions) & BatchOptions = {},
): AsyncGenerator<Outcome<InputRecord & Alignment>> {
  const given = isEncoder(model) && { encoder: model };
  const task = createTask(async () => model as Summarizer, { ...options, ...given });
  return runBatch(input, task, options);
}
