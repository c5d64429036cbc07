// The facts that a summary left out, and those that it holds.
import type { VNode } from "preact";
import { type Coverage, type Fact, type FactsFrom, omittedOf, PRESENT } from "../../../coverage/coverage.ts";
import { riskText } from "../../../grounding/grounding.ts";
import { byWhom } from "../../../judging/overrule.ts";
import type { Cell } from "../../../text/csv-row.ts";
import { clipped, count, counted, fixed } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { type Choice, type SentenceRow, SentenceRows } from "../parts/choosing.tsx";
import { Panel } from "../parts/panel.tsx";
import { LONGEST_QUOTE } from "../parts/texts.tsx";
import { Marking } from "./marks.tsx";

const OMITTED_SHOWN = 8;

const ORIGINS: Record<FactsFrom, string> = {
  keyFacts: "They are the record's key facts.",
  references: "Rules cut them from the references.",
  source: "Rules cut them from the source, so coverage says little beyond the summary's length.",
};

export const heldIn = (facts: readonly Fact[]): Fact[] => facts.filter(({ presence }) => presence >= PRESENT);

/** The choice is among the facts that the summary holds. */
export function Facts({ covered, choice }: { covered: Coverage & { summary: string }; choice: Choice }): VNode {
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
  const chosen: Fact | undefined = held[choice.chosen ?? -1];
  const rest = omitted.slice(OMITTED_SHOWN);

  return (
    <Panel
      title="Facts left out"
      help={glossed`${count(omitted.length)} of ${counted(facts.length, "fact")}, each with its
        [presence]${isWeighted && " and its weight"}. ${ORIGINS[factsFrom]}`}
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
          <SentenceRows rows={held.map((fact, index) => ({ ...rowOf(fact), index }))} choice={choice}>
            {chosen && (
              <p>
                <small>In the summary</small> <span dir="auto">{clipped(quotesOf(chosen), LONGEST_QUOTE)}</span>
              </p>
            )}
            {chosen && <Marking of={covered} item={chosen} />}
          </SentenceRows>
        </details>
      )}
    </Panel>
  );
}
