import type { Grounding } from "../../grounding/grounding.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import type { Input } from "../../records/read.ts";
import type { InputRecord } from "../../records/record.ts";
import type { Outcome } from "../../runs/outcome.ts";
import { type BatchOptions, runBatch } from "../run/batch.ts";
import type { GroundOptions } from "./ground.ts";
import { createTask } from "./task.ts";

/** Grounds each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function groundAll(
  model: Summarizer,
  input: Input,
  options: GroundOptions & BatchOptions = {},
): AsyncGenerator<Outcome<InputRecord & Grounding>> {
  const task = createTask(async () => model, options);
  return runBatch(input, task, options);
}
