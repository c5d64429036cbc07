import type { Coverage } from "../../coverage/coverage.ts";
import type { Checker } from "../../entailment/checker.ts";
import type { Input } from "../../records/read.ts";
import type { InputRecord } from "../../records/record.ts";
import type { Outcome } from "../../runs/outcome.ts";
import { type BatchOptions, runBatch } from "../run/batch.ts";
import type { CoverOptions } from "./cover.ts";
import { createTask } from "./task.ts";

/** Covers each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function coverAll(
  checker: Checker,
  input: Input,
  options: CoverOptions & BatchOptions = {},
): AsyncGenerator<Outcome<InputRecord & Coverage>> {
  return runBatch(input, createTask(undefined, { ...options, checker }), options);
}
