import type { VNode } from "preact";
import type { AlignmentEvaluation, MethodMeasures } from "../../../align/alignment.ts";
import type { Estimate } from "../../../stats/estimate.ts";
import { choiceAt } from "../address.ts";
import { counted } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { estimateColumns } from "../parts/columns.tsx";
import { Select } from "../parts/controls.tsx";
import { ErrorBars } from "../parts/plots.tsx";
import { Table } from "../parts/table.tsx";

const MEASURES: Record<keyof MethodMeasures, { name: string; help: string }> = {
  byPosition: { name: "Accuracy", help: "The share of summary words that are linked to a right source word." },
  byType: { name: "Accuracy by spelling", help: "The same as accuracy, but any occurrence of a right word counts." },
  differentWords: {
    name: "Accuracy on different words",
    help: "Accuracy where the right source word is spelt differently.",
  },
  errorRate: {
    name: "Error rate",
    help: "Alignment error rate, which counts wrong and missed links. Lower is better.",
  },
  repeatedLinks: { name: "Repeated links", help: "The share of links that return to a source word already linked." },
  spread: { name: "Spread", help: "The number of source words that a step's weight is spread over. 1 is sharpest." },
};
const KEYS = Object.keys(MEASURES) as (keyof MethodMeasures)[];

const nameOf = (key: string): string => MEASURES[key as keyof MethodMeasures].name;

const NULL_MEASURES = {
  onDeleted: "picks that were left out",
  chance: "the same by chance",
  deletedCovered: "left-out words picked",
};

export function Evaluation({ result: { methods, records, words, nullSteps } }: { result: AlignmentEvaluation }): VNode {
  const rows = Object.entries(methods);
  type Row = (typeof rows)[number];
  const key = choiceAt("measure", KEYS);
  const bars = rows
    .map(([label, measures]) => ({ ...measures[key], label }))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const nullBars = Object.entries<Estimate>(nullSteps ?? {}).map(([name, measured]) => ({
    ...measured,
    label: NULL_MEASURES[name as keyof typeof NULL_MEASURES] ?? name,
  }));
  return (
    <div class="stack">
      <Table
        name="alignments"
        title="Alignment methods"
        help={glossed`On ${counted(words, "word")} with a gold link, from ${counted(records, "record")}, with 95%
          [intervals](Interval). Choose a measure below to read what it means.`}
        rows={rows}
        columns={[
          { name: "Method", value: ([method]) => method },
          ...KEYS.flatMap((each) => estimateColumns(nameOf(each), ([, measures]: Row) => measures[each])),
        ]}
      />
      <div class="columns">
        <ErrorBars
          title={MEASURES[key].name}
          help={MEASURES[key].help}
          controls={<Select name="measure" label="Measure" choices={KEYS} show={nameOf} />}
          axis={MEASURES[key].name}
          bars={bars}
          fromZero
        />
        {nullSteps && (
          <ErrorBars
            title="Null steps"
            help={glossed`Whether [null steps](Null step) pick the source words that the summary left out.`}
            axis="Share"
            bars={nullBars}
            fromZero
          />
        )}
      </div>
    </div>
  );
}
