// The facts that a summary left out, and those that it holds.
import type { VNode } from "preact";
import { type Coverage, type Fact, type FactsFrom, omittedOf, PRESENT } from "../../../coverage/coverage.ts";
import { riskText } from "../../../grounding/grounding.ts";
import { byWhom } from "../../../judging/overrule.ts";
import { clipped, count, counted, fixed } from "../format.ts";
import type { Cell } from "../parts/csv.ts";
import { Panel } from "../parts/panel.tsx";
import { LONGEST_QUOTE } from "../parts/quotes.tsx";
import { type SentenceRow, SentenceRows } from "../parts/sentence-rows.tsx";
import { Term } from "../parts/term.tsx";
import { Marking } from "../review/marks.tsx";

const OMITTED_SHOWN = 8;

const ORIGINS: Record<FactsFrom, string> = {
  keyFacts: "They are the record's key facts.",
  references: "Rules cut them from the references.",
  source: "Rules cut them from the source, so coverage says little beyond the summary's length.",
};

export const heldIn = (facts: readonly Fact[]): Fact[] => facts.filter(({ presence }) => presence >= PRESENT);

interface FactsProps {
  covered: Coverage & { summary: string };
  /** An index among the facts that the summary holds. */
  chosen?: number;
  choose(fact: number): void;
}

export function Facts({ covered, chosen, choose }: FactsProps): VNode {
  const { summary, facts, factsFrom } = covered;
  const [omitted, held] = [omittedOf(facts), heldIn(facts)];
  const isWeighted = facts.some(({ weight }) => weight !== facts[0].weight);
  const rowOf = (fact: Fact): SentenceRow => ({
    text: fact.text,
    // Rounded down like a risk, so that a fact that was left out never reads as 0.50.
    side: `${riskText(fact.presence)}${isWeighted ? ` ×${fixed(fact.weight, 1)}` : ""}${byWhom(fact)}`,
  });
  const omissionOf = (fact: Fact): SentenceRow => ({ ...rowOf(fact), under: <Marking of={covered} item={fact} /> });
  const quotesOf = ({ evidence }: Fact): string =>
    evidence.map(({ start, end }) => summary.slice(start, end)).join(" … ");
  const csv = (): Cell[][] => [
    ["fact", "omitted", "presence", "weight", "evidence", "judged by"],
    ...[...omitted, ...held].map((fact) => [
      ...[fact.text, fact.presence < PRESENT, fact.presence, fact.weight],
      quotesOf(fact),
      fact.judgedBy ?? "checker",
    ]),
  ];
  const rest = omitted.slice(OMITTED_SHOWN);

  return (
    <Panel
      title="Facts left out"
      help={
        <>
          {count(omitted.length)} of {counted(facts.length, "fact")}, each with its{" "}
          <Term name="Presence">presence</Term>
          {isWeighted && " and its weight"}. {ORIGINS[factsFrom]}
        </>
      }
      csv={csv}
    >
      <SentenceRows rows={omitted.slice(0, OMITTED_SHOWN).map(omissionOf)} />
      {rest.length > 0 && (
        <details>
          <summary>{count(rest.length)} more left out</summary>
          <SentenceRows rows={rest.map(omissionOf)} />
        </details>
      )}
      {held.length > 0 && (
        <details open={chosen !== undefined || undefined}>
          <summary>{counted(held.length, "fact")} that the summary holds</summary>
          <SentenceRows rows={held.map((fact, choice) => ({ ...rowOf(fact), choice }))} chosen={chosen} choose={choose}>
            {chosen !== undefined && (
              <p>
                <small>In the summary</small> <span dir="auto">{clipped(quotesOf(held[chosen]), LONGEST_QUOTE)}</span>
              </p>
            )}
            {chosen !== undefined && <Marking of={covered} item={held[chosen]} />}
          </SentenceRows>
        </details>
      )}
    </Panel>
  );
}
