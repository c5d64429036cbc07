import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { anyProbability, type ComparedWord, SIDES } from "../../../explain/comparison/comparison.ts";
import { MODES } from "../../../explain/modes.ts";
import type { ComparedOutline } from "../../data.ts";
import { choiceAt, link, textAt } from "../address.ts";
import { Badge } from "../explain/modes.tsx";
import { counted, signed } from "../format.ts";
import { filterChoices, Search, Select, searchFor } from "../parts/controls.tsx";
import { wordColumns } from "../parts/in-context.tsx";
import { type Column, numberColumn, Table } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";
import { hasChanged, isCounted, SIDE_NAMES, summaryAddress } from "./shared.tsx";

const MODE_FILTERS = ["", ...MODES];
const CHANGE_FILTERS = ["", "changed", "same"];

interface Row extends ComparedWord {
  /** Indices into the summaries, and into that summary's words. */
  place: number;
  index: number;
}

export function WordList({ summaries, isSample }: { summaries: ComparedOutline[]; isSample: boolean }): VNode {
  const all = useMemo(
    () =>
      summaries
        .flatMap(({ words }, place) => words.map((word, index): Row => ({ ...word, place, index })))
        .filter(isCounted)
        .sort((a, b) => Math.abs(b.logRatio) - Math.abs(a.logRatio)),
    [summaries],
  );
  const tags = useMemo(() => filterChoices(all.map(({ pos }) => pos)), [all]);
  const [from, to] = [choiceAt("from", MODE_FILTERS), choiceAt("to", MODE_FILTERS)];
  const [change, tag, query] = [choiceAt("words", CHANGE_FILTERS), choiceAt("tag", tags), textAt("find")];
  const rows = useMemo(() => {
    const matches = searchFor(query);
    return all.filter(
      (word) =>
        (!from || word.first.mode === from) &&
        (!to || word.second.mode === to) &&
        (!change || hasChanged(word) === (change === "changed")) &&
        (!tag || word.pos === tag) &&
        matches(word.text),
    );
  }, [all, from, to, change, tag, query]);

  return (
    <Table<Row>
      name="words"
      title="Words"
      help={
        <>
          <span aria-live="polite">
            {counted(rows.length, "word")}
            {isSample && " in this page's sample"}.
          </span>{" "}
          Those whose <Term name="Word probability">probability</Term> changed most come first. Each leads to its
          summary.
        </>
      }
      controls={
        <>
          <Select name="from" label="First mode" choices={MODE_FILTERS} value={from} />
          <Select name="to" label="Second mode" choices={MODE_FILTERS} value={to} />
          <Select name="words" label="Change" choices={CHANGE_FILTERS} value={change} />
          <Select name="tag" label="Tag" choices={tags} value={tag} />
          <Search name="find" label="Search" hint="A word" />
        </>
      }
      rows={rows}
      pageSize={16}
      columns={[
        { name: "Summary", value: ({ place }) => summaries[place].label, hidden: true },
        { name: "System", value: ({ place }) => summaries[place].system, hidden: true },
        ...wordColumns(({ place, index }: Row) => ({
          text: summaries[place].summary,
          href: link(summaryAddress(place, index)),
        })),
        { name: "Tag", value: ({ pos }) => pos, hidden: true },
        ...SIDES.map(
          (side): Column<Row> => ({
            name: `${SIDE_NAMES[side]} mode`,
            value: (word) => word[side].mode,
            show: (word) => <Badge kind={word[side].mode} />,
          }),
        ),
        ...SIDES.map((side) => numberColumn<Row>(`${SIDE_NAMES[side]} p`, (word) => word[side].p.full, anyProbability)),
        numberColumn("Log ratio", ({ logRatio }) => logRatio, signed),
        ...SIDES.map(
          (side): Column<Row> => ({
            name: `${SIDE_NAMES[side]} run's first token`,
            value: (word) => word[side].firstToken,
            hidden: true,
          }),
        ),
        {
          name: "Joined",
          value: ({ joined, place }) => joined && summaries[place].summary.slice(joined.start, joined.end),
          hidden: true,
        },
      ]}
    />
  );
}
