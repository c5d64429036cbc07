// One summary under both models.
import type { VNode } from "preact";
import { anyProbability, type ComparedWord, SIDES, type WordReading } from "../../../explain/comparison/comparison.ts";
import { MODES } from "../../../explain/modes.ts";
import type { ComparedOutline, ComparisonExcerpt } from "../../data.ts";
import { go, indexAt } from "../address.ts";
import { ModeLegend, ModeWords } from "../explain/mode-words.tsx";
import { clipped, count, fixed, signed, visible } from "../format.ts";
import { Stepper } from "../parts/controls.tsx";
import { Panel } from "../parts/panel.tsx";
import { pictureOf } from "../parts/picture.ts";
import { type Column, Table } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";
import { hasChanged, isCounted, SIDE_NAMES, summaryAddress } from "./shared.tsx";

export function SideBySide({ figures: { runs }, summaries }: ComparisonExcerpt): VNode {
  const index = indexAt("doc", summaries.length) ?? 0;
  const outline = summaries[index];
  const { label, system, summary, words } = outline;
  const chosen = indexAt("word", words.length) ?? movedMost(words);
  const counted = words.filter(isCounted);
  return (
    <>
      <Stepper noun="summary" index={index} total={summaries.length} at={summaryAddress}>
        <b>{label}</b>
        {system !== undefined && <span>by {system}</span>}
        <span>
          Changes of mode, marked ≠: {count(counted.filter(hasChanged).length)} of {count(counted.length)}
        </span>
      </Stepper>
      <div class="columns">
        {SIDES.map((side) => (
          <Panel
            key={side}
            title={`${SIDE_NAMES[side]} model`}
            help={`${runs[side].model}, in ${runs[side].folder}. Choose a word, or move with the arrow keys.`}
            svg={pictureOf}
          >
            <ModeWords
              summary={summary}
              words={words}
              kindAt={(i) => words[i][side].mode}
              chosen={chosen}
              onChoose={(i) => go({ word: i + 1 })}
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
  const columns = SIDES.map(
    (side): Column<Measure> => ({
      name: SIDE_NAMES[side],
      kind: "number",
      value: ({ value }) => value(word[side]),
      show: ({ value, format }) => format?.(Number(value(word[side]))) ?? value(word[side]),
    }),
  );
  return (
    <Table
      name="word"
      title="The chosen word"
      help={
        <span aria-live="polite">
          <b class="chosen">“{clipped(text, 60)}”</b> has a <Term name="Log ratio">log ratio</Term> of{" "}
          {signed(logRatio)}.
          {joined &&
            ` A token runs across words here, so the probabilities are of “${summary.slice(joined.start, joined.end)}”.`}
        </span>
      }
      rows={MEASURES}
      columns={[{ name: "Measure", value: ({ name }) => name, kind: "prose" }, ...columns]}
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
      <p class="passage" dir="auto">
        {source.slice(0, sourceRead[less])}
      </p>
      {unread.map(([name, text]) => (
        <p key={name} class="passage omitted" dir="auto">
          <small>✂ {name}:</small> {text}
        </p>
      ))}
    </Panel>
  );
}
