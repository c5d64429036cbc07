// Whether a command checks the record's summary or one that a model writes, and when it may not choose by itself.
import { option, SumscopeError, UsageError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import { findReferences, type InputRecord, summaryWasNull, unreadTexts } from "../../records/record.ts";

interface SummaryChoice extends Observer {
  generate?: boolean;
}

export function writesSummary({ summary }: InputRecord, { generate = false }: SummaryChoice): boolean {
  return generate || summary === undefined;
}

/**
 * Returns the check for each record of one input, which must see the very objects that `toRecord` gave. A gate must not
 * pass on the model's summary where the user's may have been meant, so under one any doubt stops the run.
 */
export function summaryRule(options: SummaryChoice, gated: boolean): (record: InputRecord) => void {
  const { generate, onNote } = options;
  const orGenerate = `or add ${option("generate")} to check the model's own.`;
  const seen = { given: false, written: false };

  return (record) => {
    if (generate) return;
    if (summaryWasNull(record)) {
      throw new SumscopeError(`The summary is null, so there is nothing to check. Give one, ${orGenerate}`);
    }
    const writes = writesSummary(record, options);
    const advice = writes ? adviceOn(record) : undefined;
    if (gated && advice) throw new UsageError(`The record has no summary. ${advice}, ${orGenerate}`);
    if (writes && !seen.written) {
      onNote?.(`Checking the model's own summary where a record has none.${advice ? ` ${advice}.` : ""}`);
    }
    seen[writes ? "written" : "given"] = true;
    if (gated && seen.given && seen.written) {
      throw new UsageError(`Some records have a summary and others none. Give one for each, ${orGenerate}`);
    }
  };
}

/** A column such as `target` is read as the reference, and may yet be the summary that was meant. */
function adviceOn(record: InputRecord): string | undefined {
  const columns = unreadTexts(record);
  if (columns.length > 0) {
    const field = option("fields", { summary: columns.length > 1 ? "COLUMN" : columns[0] });
    return `If ${columns.map((column) => `"${column}"`).join(" or ")} holds the summary, name it with ${field}`;
  }
  const field = option("fields", { summary: "COLUMN" });
  return findReferences(record) && `If its reference is the summary, name that column with ${field}`;
}
