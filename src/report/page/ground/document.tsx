// One grounded summary beside its source. The report and the workbench share it.
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { GroundedWord, Grounding } from "../../../grounding/grounding.ts";
import { go, indexAt, link } from "../address.ts";
import { clipped } from "../format.ts";
import { numberColumn, Table } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";
import { ChosenWord, EvidenceSource, evidenceKind } from "./evidence.tsx";
import { RiskWords } from "./risk-words.tsx";
import { chosenThreshold, flaggedRisk } from "./threshold.tsx";

interface RiskDocumentProps {
  grounding: Grounding;
  /** The key under which the address holds the chosen word. */
  name: string;
  /** Takes the place of the source's panel. */
  showSource?(word: GroundedWord): VNode;
  /** Goes under the chosen word. */
  children?: ComponentChildren;
}

export function RiskDocument({ grounding, name, showSource, children }: RiskDocumentProps): VNode {
  const { source, words } = grounding;
  const ranked = useMemo(
    () => words.map((word, index) => ({ ...word, index })).sort((a, b) => b.risk - a.risk),
    [words],
  );
  const chosen = indexAt(name, words.length) ?? ranked[0].index;
  const threshold = chosenThreshold();
  const cited = ({ evidence }: GroundedWord): string | undefined =>
    evidence && evidence.kind !== "sentence" ? source.slice(evidence.start, evidence.end) : undefined;
  return (
    <div class="columns document grounded">
      <div class="stack">
        <RiskWords words={words} chosen={chosen} choose={(word) => go({ [name]: word + 1 })} />
        <ChosenWord source={source} word={words[chosen]} />
        {children}
      </div>
      <div class="stack">
        {showSource?.(words[chosen]) ?? <EvidenceSource source={source} word={words[chosen]} />}
        <Table
          name="risks"
          title="Words by risk"
          rows={ranked}
          pageSize={10}
          columns={[
            {
              name: "Word",
              value: ({ text }) => text,
              show: ({ text, index }) => (
                <a href={link({ [name]: index + 1 })} dir="auto" aria-current={index === chosen}>
                  {clipped(text, 24)}
                </a>
              ),
            },
            { name: "Start", value: ({ start }) => start, hidden: true },
            { name: "End", value: ({ end }) => end, hidden: true },
            numberColumn("Risk", ({ risk }: GroundedWord) => risk, flaggedRisk),
            { name: "Flagged", value: ({ risk }) => risk >= threshold, hidden: true },
            { name: "Reason", value: ({ reason }) => reason, kind: "prose" },
            { name: "Evidence", value: ({ evidence }) => evidenceKind(evidence) },
            { name: "Source word", value: cited, hidden: true },
            {
              name: "Source sentence",
              value: ({ evidence }) => evidence && source.slice(evidence.sentence.start, evidence.sentence.end),
              hidden: true,
            },
          ]}
        />
      </div>
    </div>
  );
}

export function SummaryRisk({ risk }: { risk: number }): VNode {
  return (
    <span>
      <Term name="Summary risk" /> <b>{flaggedRisk(risk)}</b>
    </span>
  );
}
