import type { Alignment } from "../../align/alignment.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import type { Input } from "../../records/read.ts";
import type { InputRecord } from "../../records/record.ts";
import type { Outcome } from "../../runs/outcome.ts";
import { type BatchOptions, runBatch } from "../run/batch.ts";
import type { AlignOptions } from "./align.ts";
import { createTask } from "./task.ts";

/** Aligns each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function alignAll(
  model: Summarizer,
  input: Input,
  options: AlignOptions & BatchOptions = {},
): AsyncGenerator<Outcome<InputRecord & Alignment>> {
  const task = createTask(async () => model, options);
  return runBatch(input, task, options);
}
