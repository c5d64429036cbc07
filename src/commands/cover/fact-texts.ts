// Which of a record's fields its facts are made from. This needs no model, so a wrong input is reported before one loads.

import { FACT_ORIGINS, type FactsFrom } from "../../coverage/coverage.ts";
import { option, SumscopeError } from "../../errors.ts";
import { type Observer, warn } from "../../observer.ts";
import { findKeyFacts, findReferences } from "../../records/fields.ts";
import type { InputRecord } from "../../records/record.ts";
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
  for (const factsFrom of chosen ? [chosen] : FACT_ORIGINS) {
    const texts = FIELDS[factsFrom].read(record)?.filter((text) => text.trim()) ?? [];
    if (texts.length > 0) return { factsFrom, texts };
  }
  throw new SumscopeError(
    `The record has no ${chosen ?? "keyFacts, references or source"} to take facts from ` +
      `(its fields are: ${Object.keys(record).join(", ") || "none"}). ` +
      `Name the column with ${option("fields", { [FIELDS[chosen ?? "references"].field]: "COLUMN" })}.`,
  );
}

/** Warns once if the records of one input take their facts from different fields. */
export function mixtureWatch(observer: Observer): (factsFrom: FactsFrom) => void {
  const seen = new Set<FactsFrom>();
  return (factsFrom) => {
    if (seen.has(factsFrom) || seen.add(factsFrom).size !== 2) return;
    const [first, second] = seen;
    warn(
      observer,
      `Some records take their facts from the ${first} and others from the ${second}, so their coverage cannot be ` +
        `compared. Choose one with ${option("factsFrom")}.`,
    );
  };
}
