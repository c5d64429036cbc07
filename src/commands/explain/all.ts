import type { Cited } from "../../explain/citation/citations.ts";
import type { Explanation } from "../../explain/explanation.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import type { Input } from "../../records/read.ts";
import type { InputRecord } from "../../records/record.ts";
import type { Outcome } from "../../runs/outcome.ts";
import { type BatchOptions, runBatch } from "../run/batch.ts";
import type { ExplainOptions } from "./options.ts";
import { createTask } from "./task.ts";

/** Explains each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function explainAll(
  model: Summarizer,
  input: Input,
  options: ExplainOptions & BatchOptions = {},
): AsyncGenerator<Outcome<InputRecord & Explanation & Cited>> {
  const task = createTask(async () => model, options);
  return runBatch(input, task, options);
}
