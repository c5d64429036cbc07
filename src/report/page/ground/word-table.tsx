import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { GroundedWord, Grounding } from "../../../grounding/grounding.ts";
import { link } from "../address.ts";
import { clipped } from "../format.ts";
import { numberColumn, Table } from "../parts/table.tsx";
import { evidenceKind } from "./evidence.tsx";
import { chosenThreshold, flaggedRisk } from "./threshold.tsx";

interface WordTableProps {
  grounding: Grounding;
  /** The key under which the address holds the chosen word. */
  name: string;
  chosen: number;
}

export function WordTable({ grounding: { source, words }, name, chosen }: WordTableProps): VNode {
  const ranked = useMemo(
    () => words.map((word, index) => ({ ...word, index })).sort((a, b) => b.risk - a.risk),
    [words],
  );
  const threshold = chosenThreshold();
  const cited = ({ evidence }: GroundedWord): string | undefined =>
    evidence && evidence.kind !== "sentence" ? source.slice(evidence.start, evidence.end) : undefined;
  return (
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
  );
}
