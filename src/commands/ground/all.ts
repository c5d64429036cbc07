import { type Checker, isChecker } from "../../entailment/checker.ts";
import type { CheckedSummary, Grounding } from "../../grounding/grounding.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import type { Input } from "../../records/read.ts";
import type { InputRecord } from "../../records/record.ts";
import type { Outcome } from "../../runs/outcome.ts";
import { type BatchOptions, runBatch } from "../run/batch.ts";
import type { CheckOptions } from "./by-checker.ts";
import type { GroundOptions } from "./grounder.ts";
import { createTask } from "./task.ts";

/** Grounds each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function groundAll(
  checker: Checker,
  input: Input,
  options?: CheckOptions & BatchOptions,
): AsyncGenerator<Outcome<InputRecord & CheckedSummary>>;
export function groundAll(
  model: Summarizer,
  input: Input,
  options?: GroundOptions & BatchOptions,
): AsyncGenerator<Outcome<InputRecord & Grounding>>;
export function groundAll(
  model: Checker | Summarizer,
  input: Input,
  options: CheckOptions & BatchOptions = {},
): AsyncGenerator<Outcome<InputRecord & Grounding>> {
  const task = createTask(async () => model as Summarizer, {
    ...options,
    checker: isChecker(model) ? model : undefined,
  });
  return runBatch(input, task, options);
}
