// An explained summary by mode, and how the edits of its source moved its words.
import { dot, gridX, link } from "@observablehq/plot";
import type { VNode } from "preact";
import type { WordOutline } from "../../documents.ts";
import { go } from "../address.ts";
import { clipped, fixed } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { Chart, rowAxis, widthOf } from "../parts/chart.tsx";
import { Chips, Switch } from "../parts/controls.tsx";
import { latexWords, type MarkedWord } from "../parts/latex.ts";
import type { Look } from "../parts/markers.ts";
import { Panel } from "../parts/panel.tsx";
import { Citations } from "./citations.tsx";
import { chosenThresholds, KINDS, kindOf, LOOKS, ModeLegend, ModeWords } from "./modes.tsx";
import { decisionsOf, type OpenDocument, READINGS, type ReadingProps, wordAddress } from "./selection.ts";

/** A smaller change in probability is not marked. */
const NOTABLE = 0.05;

/** A word's probability is the product of its tokens'. */
function wordProbability(document: OpenDocument, word: number, byDecision?: readonly number[]): number {
  return decisionsOf(document, word).reduce((p, i) => p * (byDecision?.[i] ?? document.details.decisions[i].p.full), 1);
}

export function Summary({ document, selection, edited }: ReadingProps): VNode {
  const { words, summary, details } = document;
  const citation = selection?.citation;
  const controls = Boolean(details.citations?.length) && (
    <Switch name="read" label="Show" choices={READINGS} value={citation === undefined ? "modes" : "citations"} />
  );
  if (citation !== undefined) return <Citations document={document} chosen={citation} controls={controls} />;

  const thresholds = chosenThresholds();
  const focused = selection?.focus === undefined ? undefined : details.focus[selection.focus];
  const spans = details.focus.map(
    ({ text, against }) => `“${text}”${against === undefined ? "" : `, not “${against}”`}`,
  );
  const tinted = (word: WordOutline): MarkedWord => {
    const label = kindOf(word, thresholds);
    return { ...word, mark: word.pos === "PUNCT" ? undefined : { label, colour: LOOKS[label].tint } };
  };

  return (
    <Panel
      title="Summary"
      help={glossed`Each word shows its [mode]. Choose one, or move with the arrow keys.`}
      controls={controls}
      svg
      tex={() => latexWords(summary, words.map(tinted))}
    >
      <ModeWords
        summary={summary}
        words={words}
        kindAt={(i) => kindOf(words[i], thresholds)}
        choice={{ chosen: selection?.word, choose: (i) => go(wordAddress(i)) }}
        isPressed={focused && ((i) => words[i].start < focused.end && words[i].end > focused.start)}
        under={edited && ((i) => <Change by={wordProbability(document, i, edited) - wordProbability(document, i)} />)}
      />
      <ModeLegend kinds={KINDS} />
      <Chips
        label="Also attributed:"
        chips={spans}
        chosen={selection?.focus ?? -1}
        choose={(i) => go({ focus: i + 1 })}
      />
    </Panel>
  );
}

function Change({ by }: { by: number }): VNode {
  if (Math.abs(by) < NOTABLE) return <span class="change">·</span>;
  return (
    <span class={by < 0 ? "change fell" : "change rose"}>
      {by < 0 ? "▼" : "▲"}
      {fixed(Math.abs(by)).replace(/^0/, "")}
    </span>
  );
}

const MOST_ROWS = 12;
const BEFORE: Look = { label: "before", colour: "var(--grey)", shape: "circle" };
const AFTER: Look = { label: "after the changes", colour: "var(--red)", shape: "square" };

/** The words whose probability the edits moved most. */
export function Movement({ document, edited }: ReadingProps): VNode | null {
  if (!edited) return null;
  const words = document.words.flatMap(({ start, end, pos }, i) => {
    const [before, after] = [wordProbability(document, i), wordProbability(document, i, edited)];
    return pos === "PUNCT" ? [] : { text: document.summary.slice(start, end), start, before, after };
  });
  const rows = words
    .toSorted((a, b) => Math.abs(b.after - b.before) - Math.abs(a.after - a.before))
    .slice(0, MOST_ROWS)
    .map((word, row) => ({ ...word, row, text: clipped(word.text, 20) }));
  return (
    <Chart
      title="Words that moved most"
      help="A word's probability multiplies those of its tokens. The modes and the shading are still those of the unchanged source."
      description={rows.map(({ text, before, after }) => `${text}: ${fixed(before)} to ${fixed(after)}`).join("; ")}
      inputs={[edited]}
      legend={[BEFORE, AFTER]}
      csv={() => [
        ["word", "start", "before", "after"],
        ...words.map(({ text, start, before, after }) => [text, start, before, after]),
      ]}
      draw={() => ({
        height: 22 * rows.length + 44,
        marginTop: 0,
        marginLeft: widthOf(rows.map(({ text }) => text)) + 18,
        x: { domain: [0, 1], label: "Probability", inset: 4 },
        y: rowAxis(rows.map(({ text }) => text)),
        marks: [
          gridX(),
          link(rows, { y: "row", x1: "before", x2: "after", stroke: BEFORE.colour, strokeWidth: 2 }),
          dot(rows, { y: "row", x: "before", r: 4.5, fill: BEFORE.colour }),
          dot(rows, { y: "row", x: "after", r: 4.5, fill: AFTER.colour, symbol: "square" }),
        ],
      })}
    />
  );
}
