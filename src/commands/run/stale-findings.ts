import { isCovered } from "../../coverage/coverage.ts";
import { isChecked, isGrounded } from "../../grounding/grounding.ts";
import type { InputRecord } from "../../records/record.ts";

/** Clears what `ground` and `cover` found in a summary that another replaces, since their offsets would mark the new one. */
export function staleFindings(record: InputRecord, generated: string): object {
  if (record.summary === generated) return {};
  const fields = [
    ...(isGrounded(record) ? ["risk", "words"] : []),
    ...(isChecked(record) ? ["claims", "skipped"] : []),
    ...(isCovered(record) ? ["coverage", "factsFrom", "facts"] : []),
  ];
  return Object.fromEntries(fields.map((field) => [field, undefined]));
}
