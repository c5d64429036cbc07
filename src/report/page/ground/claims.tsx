// The claims of a checked summary, each with its verdict and its evidence.
import type { VNode } from "preact";
import type { CheckedSummary, Claim } from "../../../grounding/grounding.ts";
import { link } from "../address.ts";
import { numberColumn, Table } from "../parts/table.tsx";
import { flaggedRisk } from "./threshold.tsx";

/** `name` is the key under which the address holds the chosen word. A claim leads to its riskiest. */
export function Claims({ checked, name }: { checked: CheckedSummary; name: string }): VNode {
  const { source, summary, claims, words } = checked;
  function riskiestWord({ start, end }: Claim): number {
    const own = [...words.keys()].filter((i) => words[i].start < end && start < words[i].end);
    return own.reduce((worst, i) => (words[i].risk > words[worst].risk ? i : worst), own[0] ?? 0);
  }
  return (
    <Table
      name="claims"
      title="Claims"
      rows={claims}
      pageSize={10}
      columns={[
        { name: "Verdict", value: ({ verdict }) => verdict },
        numberColumn("Risk", ({ risk }: Claim) => risk, flaggedRisk),
        {
          name: "Claim",
          kind: "prose",
          value: ({ start, end }) => summary.slice(start, end),
          show: (claim) => (
            <a href={link({ [name]: riskiestWord(claim) + 1 })} dir="auto">
              {summary.slice(claim.start, claim.end)}
            </a>
          ),
        },
        {
          name: "Evidence",
          kind: "prose",
          value: ({ evidence }) => evidence.map(({ start, end }) => source.slice(start, end)).join(" … ") || "none",
        },
      ]}
    />
  );
}
