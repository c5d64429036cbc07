import type { VNode } from "preact";
import { type Verdict, verdictOn } from "../../../quality/verdict.ts";
import type { SystemTable } from "../../data.ts";
import { exactPercent, figureName } from "../format.ts";
import { Table } from "../parts/table.tsx";
import { againstBaseline, systemName } from "./figures.ts";

const FINDINGS = {
  better: "Better at",
  worse: "Worse at",
  unclear: "Not significantly different at",
  tooFew: "Too few topics to test",
};

export function Verdicts({ table, figures }: { table: SystemTable; figures: string[] }): VNode | null {
  const { systems, baseline, confidence } = table;
  const rows = systems
    .map((row) => ({ name: systemName(row), verdict: verdictOn(row.means, figures, confidence) }))
    .filter(({ verdict }) => Object.values(verdict).flat().length > 0);
  if (rows.length === 0) return null;
  const lacksTopics = rows.some(({ verdict }) => verdict.tooFew.length > 0);
  const findings = Object.entries(FINDINGS).filter(([finding]) => finding !== "tooFew" || lacksTopics);
  return (
    <Table
      name="verdicts"
      title="Against the baseline"
      help={`Compared with ${systemName({ system: baseline })} at the ${exactPercent(1 - confidence)} level, with Holm's correction over each system's metrics.`}
      rows={rows}
      columns={[
        { ...againstBaseline(table, "System, against"), value: ({ name }) => name },
        ...findings.map(([finding, name]) => ({
          name,
          value: ({ verdict }: (typeof rows)[number]) => verdict[finding as keyof Verdict].map(figureName).join(", "),
        })),
      ]}
    />
  );
}
