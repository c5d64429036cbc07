// Which of a record's fields its facts are made from. This needs no model, so a wrong input is reported before one loads.

import { FACT_ORIGINS, type FactsFrom } from "../../coverage/coverage.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import type { Warn } from "../../observer.ts";
import { keyFactColumns, plainName } from "../../records/columns.ts";
import { LIMITS, refuseOver } from "../../records/limits.ts";
import {
  findKeyFacts,
  findReferences,
  type InputRecord,
  isTextList,
  listedTexts,
  unreadTexts,
} from "../../records/record.ts";
import { choice } from "../options.ts";

export const FACT_OPTIONS = {
  factsFrom: choice("where facts come from, by default the first that a record has", FACT_ORIGINS),
};

const FIELDS: Record<FactsFrom, { field: string; read(record: InputRecord): string[] | undefined }> = {
  keyFacts: { field: "keyFacts", read: findKeyFacts },
  references: { field: "reference", read: findReferences },
  source: { field: "source", read: ({ source }) => [source ?? ""] },
};

export function factTextsOf(
  record: InputRecord,
  { factsFrom: chosen }: { factsFrom?: FactsFrom },
): { factsFrom: FactsFrom; texts: string[] } {
  if (chosen === undefined) refuseOtherFacts(record);
  for (const factsFrom of chosen ? [chosen] : FACT_ORIGINS) {
    const texts = FIELDS[factsFrom].read(record)?.filter((text) => text.trim()) ?? [];
    if (texts.length === 0) continue;
    if (factsFrom === "source") return { factsFrom, texts };
    refuseOver(LIMITS.facts.count, texts.length, factsFrom);
    refuseOver(LIMITS.facts.characters, texts.join("").length, `characters in the ${factsFrom}`);
    return { factsFrom, texts };
  }
  throw new SumscopeError(
    `The record has no ${chosen ?? "keyFacts, references or source"} to take facts from ` +
      `(its fields are: ${Object.keys(record).join(", ") || "none"}). ` +
      `Name the column with ${option("fields", { [FIELDS[chosen ?? "references"].field]: "COLUMN" })}.`,
  );
}

const NAMES_FACTS = /fact|point|claim|insight|nugget|takeaway|must|required|checklist|criteri/;

/** Where the user seems to have given key facts that are not read, no others may stand in for them. */
function refuseOtherFacts(record: InputRecord): void {
  if (findKeyFacts(record)) return;
  const [empty] = keyFactColumns(Object.keys(record)).filter((column) => typeof record[column] !== "number");
  const mayHoldFacts = (column: string): boolean => {
    const value = typeof record[column] === "string" ? listedTexts(record[column]) : record[column];
    return (
      value !== undefined && (NAMES_FACTS.test(plainName(column)) || (isTextList(value) && !/context/i.test(column)))
    );
  };
  const unread = unreadTexts(record).find(mayHoldFacts);
  if (empty === undefined && unread === undefined) return;
  const advice =
    `Name the facts' column with ${option("fields", { keyFacts: unread ?? "COLUMN" })}, ` +
    `or choose other facts with ${option("factsFrom")}.`;
  if (empty !== undefined) throw new SumscopeError(`"${empty}" holds no key fact, so fill it in. ${advice}`);
  throw new UsageError(`"${unread}" may hold key facts, and is not read. ${advice}`);
}

/** Tells, once, if the records of one input take their facts from different fields. */
export function mixtureWatch(tell: Warn): (factsFrom: FactsFrom) => void {
  const seen = new Set<FactsFrom>();
  return (factsFrom) => {
    if (seen.has(factsFrom) || seen.add(factsFrom).size !== 2) return;
    const [first, second] = seen;
    tell(
      `Some records take their facts from the ${first} and others from the ${second}, so their coverage cannot be ` +
        `compared. Choose one with ${option("factsFrom")}.`,
    );
  };
}
