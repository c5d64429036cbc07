// What changed between two models over a whole run, and the words that did.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import {
  anyProbability,
  type ComparedWord,
  inPercent,
  type ModeShare,
  SIDES,
} from "../../../explain/comparison/comparison.ts";
import { MODES } from "../../../explain/modes.ts";
import type { Estimate } from "../../../stats/estimate.ts";
import type { ComparedOutline, ComparisonExcerpt } from "../../data.ts";
import { modeColumn } from "../explain/modes.tsx";
import { capitalized, count, counted, exactPercent, fixed, signed, textIn } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { estimateColumns, numberColumn, OFFSETS, withInterval, wordColumn } from "../parts/columns.tsx";
import { byChoice, bySearch, distinct, useFiltered } from "../parts/lists.tsx";
import { Panel } from "../parts/panel.tsx";
import { Table } from "../parts/table.tsx";
import { definition } from "../parts/texts.tsx";
import { Matrix } from "./matrix.tsx";
import { hasChanged, isCounted, summaryAddress } from "./summaries.tsx";

export function ModeChanges({ figures, summaries }: ComparisonExcerpt): VNode {
  return (
    <div class="stack">
      <Overview figures={figures} />
      <div class="columns comparison">
        <Matrix figures={figures} />
        <WordList summaries={summaries} isSample={summaries.length < figures.summaries} />
        <Table
          name="shares"
          title="Shares of words"
          help="The difference is in percentage points, and its interval is paired."
          rows={figures.shares}
          columns={[
            modeColumn<ModeShare>("Mode", ({ mode }) => mode),
            ...estimateColumns<ModeShare>("First", ({ first }) => first, asShare),
            ...estimateColumns<ModeShare>("Second", ({ second }) => second, asShare),
            ...estimateColumns<ModeShare>("Difference", ({ difference }) => difference, asPoints),
          ]}
        />
      </div>
    </div>
  );
}

const asShare = (share: Estimate): VNode => withInterval(inPercent(share), 1, (value) => `${fixed(value, 1)}%`);
const asPoints = (difference: Estimate): VNode => withInterval(inPercent(difference), 1, signed);

function Overview({ figures }: Pick<ComparisonExcerpt, "figures">): VNode {
  const { runs, words, summaries, documents, confidence, changed, logProbability, caveats } = figures;
  const same = figures.sameFirstToken;
  const level =
    documents > 1 ? `are ${exactPercent(confidence)}, from resampling documents.` : "need several documents.";
  return (
    <Panel
      title="What is compared"
      help={glossed`${counted(words, "word")} in ${counted(summaries, "summary", "summaries")} of
        ${counted(documents, "document")}, without punctuation. [Intervals](Interval) ${level}`}
    >
      <dl class="figures overview">
        {SIDES.map((side) => definition(`${capitalized(side)}, in ${runs[side].folder}`, runs[side].model))}
        {definition("Words that change mode", asShare(changed))}
        {same.words < words &&
          definition(`Of the ${count(same.words)} with the same first token`, asShare(same.changed))}
        {definition(glossed`[Log ratio] per word`, withInterval(logProbability.difference, 2, signed))}
      </dl>
      {caveats.length > 0 && (
        <ul class="notice caveats">
          {caveats.map((caveat) => (
            <li key={caveat}>{caveat}</li>
          ))}
        </ul>
      )}
    </Panel>
  );
}

interface Row extends ComparedWord {
  /** Indices into the summaries, and into that summary's words. */
  place: number;
  index: number;
}

function WordList({ summaries, isSample }: { summaries: ComparedOutline[]; isSample: boolean }): VNode {
  const all = useMemo(
    () =>
      summaries
        .flatMap(({ words }, place) => words.map((word, index): Row => ({ ...word, place, index })))
        .filter(isCounted)
        .sort((a, b) => Math.abs(b.logRatio) - Math.abs(a.logRatio)),
    [summaries],
  );
  const tags = useMemo(() => distinct(all.map(({ pos }) => pos)), [all]);
  const filtered = useFiltered(all, [
    byChoice("from", "First mode", MODES, ({ first }, mode) => first.mode === mode),
    byChoice("to", "Second mode", MODES, ({ second }, mode) => second.mode === mode),
    byChoice("words", "Change", ["changed", "same"], (word, choice) => hasChanged(word) === (choice === "changed")),
    byChoice("tag", "Tag", tags, ({ pos }, tag) => pos === tag),
    bySearch("find", "A word", ({ text }) => [text]),
  ]);
  const found = `${counted(filtered.rows.length, "word")}${isSample ? " in this page's sample" : ""}.`;
  const summaryOf = ({ place }: Row): string => summaries[place].summary;

  return (
    <Table<Row>
      name="words"
      title="Words"
      help={glossed`${<span aria-live="polite">{found}</span>} Those whose [probability](Word probability) changed most
        come first. Each leads to its summary.`}
      {...filtered}
      pageSize={16}
      columns={[
        { name: "Summary", value: ({ place }) => summaries[place].label, hidden: true },
        { name: "System", value: ({ place }) => summaries[place].system, hidden: true },
        ...OFFSETS,
        { ...wordColumn(summaryOf), to: ({ place, index }) => summaryAddress(place, index) },
        { name: "Tag", value: ({ pos }) => pos, hidden: true },
        modeColumn("First mode", ({ first }) => first.mode),
        modeColumn("Second mode", ({ second }) => second.mode),
        numberColumn("First p", ({ first }) => first.p.full, anyProbability),
        numberColumn("Second p", ({ second }) => second.p.full, anyProbability),
        numberColumn("Log ratio", ({ logRatio }) => logRatio, signed),
        { name: "First run's first token", value: ({ first }) => first.firstToken, hidden: true },
        { name: "Second run's first token", value: ({ second }) => second.firstToken, hidden: true },
        { name: "Joined", value: (word) => word.joined && textIn(summaryOf(word), word.joined), hidden: true },
      ]}
    />
  );
}
