// A comparison's summaries: one under both models, and the list of all.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import {
  anyProbability,
  type Both,
  type ComparedWord,
  SIDES,
  type WordReading,
} from "../../../explain/comparison/comparison.ts";
import { MODES } from "../../../explain/modes.ts";
import type { ComparedOutline, ComparisonExcerpt } from "../../data.ts";
import { type Changes, go, indexAt } from "../address.ts";
import { ModeLegend, ModeWords } from "../explain/modes.tsx";
import { capitalized, clipped, count, counted, fixed, percent, signed, textIn, visible } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { type Column, ID, numberColumn, proseColumn, systemColumn } from "../parts/columns.tsx";
import { bySearch, Stepper, useFiltered } from "../parts/lists.tsx";
import { Panel } from "../parts/panel.tsx";
import { Table } from "../parts/table.tsx";
import { Passage } from "../parts/texts.tsx";

export function summaryAddress(summary: number, word?: number): Changes {
  return { view: "summary", doc: summary + 1, word: word === undefined ? undefined : word + 1 };
}

export const isCounted = ({ pos }: ComparedWord): boolean => pos !== "PUNCT";

export const hasChanged = ({ first, second }: ComparedWord): boolean => first.mode !== second.mode;

export function UnderBothModels({ figures: { runs }, summaries }: ComparisonExcerpt): VNode {
  const index = indexAt("doc", summaries.length) ?? 0;
  const outline = summaries[index];
  const { summary, words } = outline;
  const chosen = indexAt("word", words.length) ?? movedMost(words);
  const { total, changed } = changesIn(outline);
  return (
    <>
      <Stepper noun="summary" of={outline} index={index} total={summaries.length} at={summaryAddress}>
        <span>
          Changes of mode, marked ≠: {count(changed)} of {count(total)}
        </span>
      </Stepper>
      <div class="columns">
        {SIDES.map((side) => (
          <Panel
            key={side}
            title={`${capitalized(side)} model`}
            help={`${runs[side].model}, in ${runs[side].folder}. Choose a word, or move with the arrow keys.`}
            svg
          >
            <ModeWords
              summary={summary}
              words={words}
              kindAt={(i) => words[i][side].mode}
              choice={{ chosen, choose: (i) => go({ word: i + 1 }) }}
              under={(i) => <Difference word={words[i]} />}
            />
            <ModeLegend kinds={MODES} />
          </Panel>
        ))}
        {words[chosen] && <ChosenWord word={words[chosen]} summary={summary} />}
        <Source outline={outline} />
      </div>
    </>
  );
}

function changesIn({ words }: ComparedOutline): { total: number; changed: number } {
  const own = words.filter(isCounted);
  return { total: own.length, changed: own.filter(hasChanged).length };
}

function movedMost(words: readonly ComparedWord[]): number {
  const size = (word: ComparedWord): number => (isCounted(word) ? Math.abs(word.logRatio) : -1);
  return words.reduce((best, word, i) => (size(word) > size(words[best]) ? i : best), 0);
}

function Difference({ word }: { word: ComparedWord }): VNode | null {
  if (!hasChanged(word)) return null;
  return (
    <span class="differs">
      <span aria-hidden="true">≠</span>
      <span class="unseen">changed</span>
    </span>
  );
}

interface Measure {
  name: string;
  value(reading: WordReading): string | number;
  format?(value: number): string;
}

const MEASURES: Measure[] = [
  { name: "Mode", value: ({ mode }) => mode },
  { name: "p with the source", value: ({ p }) => p.full, format: anyProbability },
  { name: "p without the source", value: ({ p }) => p.empty, format: anyProbability },
  { name: "p under the language model", value: ({ p }) => p.lm, format: anyProbability },
  { name: "Tokens", value: ({ tokens }) => tokens },
  { name: "First token", value: ({ firstToken }) => visible(firstToken) },
  { name: "Its distance without the source", value: ({ distance }) => distance.empty, format: fixed },
  { name: "Its distance to the language model", value: ({ distance }) => distance.lm, format: fixed },
];

function ChosenWord({ word, summary }: { word: ComparedWord; summary: string }): VNode {
  const { text, joined, logRatio } = word;
  const columnOf = (side: keyof Both<unknown>): Column<Measure> => ({
    name: capitalized(side),
    kind: "number",
    value: ({ value }) => value(word[side]),
    show: ({ value, format }) => format?.(Number(value(word[side]))) ?? value(word[side]),
  });
  return (
    <Table
      name="word"
      title="The chosen word"
      help={
        <span aria-live="polite">
          <b class="chosen">“{clipped(text, 60)}”</b> {glossed`has a [log ratio] of ${signed(logRatio)}.`}
          {joined && ` A token runs across words here, so the probabilities are of “${textIn(summary, joined)}”.`}
        </span>
      }
      rows={MEASURES}
      columns={[{ name: "Measure", value: ({ name }) => name, kind: "prose" }, ...SIDES.map(columnOf)]}
    />
  );
}

/** What one model or neither read is set apart. */
function Source({ outline: { source, sourceRead } }: { outline: ComparedOutline }): VNode {
  const [less, more] = SIDES.toSorted((a, b) => sourceRead[a] - sourceRead[b]);
  const unread = [
    [`Read only by the ${more} model`, source.slice(sourceRead[less], sourceRead[more]).trim()],
    ["Read by neither model", source.slice(sourceRead[more]).trim()],
  ].filter(([, text]) => text);
  return (
    <Panel title="Source">
      <Passage>{source.slice(0, sourceRead[less])}</Passage>
      {unread.map(([name, text]) => (
        <Passage look="omitted">
          <small>✂ {name}:</small> {text}
        </Passage>
      ))}
    </Panel>
  );
}

export function ComparedList({ summaries }: { summaries: ComparedOutline[] }): VNode {
  const all = useMemo(() => summaries.map((each, index) => ({ ...each, index, ...changesIn(each) })), [summaries]);
  const filtered = useFiltered(all, [
    bySearch("search", "Id, summary or source", ({ label, summary, source }) => [label, summary, source]),
  ]);

  return (
    <Table<(typeof all)[number]>
      name="summaries"
      title="Summaries"
      help={`${count(filtered.rows.length)} of ${counted(summaries.length, "summary", "summaries")}. A word counts as changed if its mode did.`}
      {...filtered}
      columns={[
        { ...ID, to: ({ index }) => summaryAddress(index) },
        systemColumn(summaries),
        proseColumn("Summary", ({ summary }) => summary, 160),
        numberColumn("Words", ({ total }) => total, count),
        numberColumn("Changed", ({ changed }) => changed, count),
        numberColumn("Share", ({ changed, total }) => changed / total, percent),
        {
          name: "Source read",
          value: ({ sourceRead: { first, second } }) => (first === second ? "alike" : "unevenly"),
        },
      ]}
    />
  );
}
