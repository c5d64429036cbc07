import type { Summarizer } from "../../models/summarizer.ts";
import type { Input } from "../../records/read.ts";
import type { InputRecord } from "../../records/record.ts";
import type { Outcome } from "../../runs/outcome.ts";
import { type BatchOptions, runBatch } from "../run/batch.ts";
import type { Summarized, SummarizeOptions } from "./summarize.ts";
import { createTask } from "./task.ts";

/** Summarizes each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function summarizeAll(
  model: Summarizer,
  input: Input,
  options: SummarizeOptions & BatchOptions = {},
): AsyncGenerator<Outcome<InputRecord & Summarized>> {
  const task = createTask(async () => model, options);
  return runBatch(input, task, options);
}
