// What `cover` adds to a record.
import { sum } from "../stats/describe.ts";
import type { Span } from "../text/span.ts";
import { splitWords } from "../text/words.ts";

/** In the order in which they are looked for. */
export const FACT_ORIGINS = ["keyFacts", "references", "source"] as const;

export type FactsFrom = (typeof FACT_ORIGINS)[number];

export interface Fact {
  text: string;
  /** How much it matters, beside the record's other facts. */
  weight: number;
  /** From 0 to 1: how surely the summary holds it. Below 0.5 it counts as omitted. */
  presence: number;
  /** The summary's sentences that hold it. An omitted fact has none. */
  evidence: Span[];
  /** The results of earlier releases have none. */
  judgedBy?: "checker" | "judge" | "person";
  /** What the checker found, if another has judged the fact. Its presence is then 0 or 1. */
  checker?: Pick<Fact, "presence" | "evidence">;
}

export interface Coverage {
  /** From 0 to 1: the mean of the facts' presence, by their weights. */
  coverage: number;
  factsFrom: FactsFrom;
  facts: Fact[];
}

export const PRESENT = 0.5;

export function coverageOf(facts: readonly Fact[]): number {
  return sum(facts.map(({ weight, presence }) => weight * presence)) / sum(facts.map(({ weight }) => weight));
}

/** The weightiest first, and among equals the one that is most surely missing. */
export function omittedOf(facts: readonly Fact[]): Fact[] {
  return facts
    .filter(({ presence }) => presence < PRESENT)
    .sort((a, b) => b.weight - a.weight || a.presence - b.presence);
}

/** In words. It is shown beside the coverage, which a summary can always raise by being longer. */
export function lengthOf(summary: string): number {
  return splitWords(summary).filter(({ text }) => /[\p{L}\p{N}]/u.test(text)).length;
}

/** Whether a record is a result of `cover`, and does not merely have fields of these names. */
export function isCovered(record: object): record is Coverage & { summary: string } {
  const { facts, factsFrom } = record as Partial<Coverage>;
  return Array.isArray(facts) && typeof facts[0]?.presence === "number" && typeof factsFrom === "string";
}
