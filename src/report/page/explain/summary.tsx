import type { VNode } from "preact";
import { go } from "../address.ts";
import { fixed } from "../format.ts";
import { Switch } from "../parts/controls.tsx";
import { latexWords } from "../parts/latex.ts";
import { Panel } from "../parts/panel.tsx";
import { pictureOf } from "../parts/picture.ts";
import { Term } from "../parts/term.tsx";
import { Citations } from "./citations.tsx";
import { ModeLegend, ModeWords } from "./mode-words.tsx";
import { chosenThresholds, KINDS, kindOf, TINTS } from "./modes.tsx";
import { decisionsOf, type OpenDocument, READINGS, type Selection, wordAddress } from "./selection.ts";

/** A smaller change in probability is not marked. */
const NOTABLE = 0.05;

interface SummaryProps {
  document: OpenDocument;
  selection?: Selection;
  edited?: readonly number[];
}

/** A word's probability is the product of its tokens'. */
export function wordProbability(document: OpenDocument, word: number, byDecision?: readonly number[]): number {
  return decisionsOf(document, word).reduce((p, i) => p * (byDecision?.[i] ?? document.details.decisions[i].p.full), 1);
}

export function Summary({ document, selection, edited }: SummaryProps): VNode {
  const { words, summary, details } = document;
  const citation = selection?.citation;
  const controls = Boolean(details.citations?.length) && (
    <Switch name="read" label="Show" choices={READINGS} value={citation === undefined ? "modes" : "citations"} />
  );
  if (citation !== undefined) return <Citations document={document} chosen={citation} controls={controls} />;

  const thresholds = chosenThresholds();
  const focused = selection?.focus === undefined ? undefined : details.focus[selection.focus];
  const tex = (): string =>
    latexWords(
      summary,
      words.map((word) => {
        const kind = kindOf(word, thresholds);
        return { ...word, mark: word.pos === "PUNCT" ? undefined : { label: kind, colour: TINTS[kind] } };
      }),
    );

  return (
    <Panel
      title="Summary"
      help={
        <>
          Each word shows its <Term name="Mode">mode</Term>. Choose one, or move with the arrow keys.
        </>
      }
      controls={controls}
      svg={pictureOf}
      tex={tex}
    >
      <ModeWords
        summary={summary}
        words={words}
        kindAt={(i) => kindOf(words[i], thresholds)}
        chosen={selection?.word}
        isPressed={focused && ((i) => words[i].start < focused.end && words[i].end > focused.start)}
        onChoose={(i) => go(wordAddress(i))}
        under={edited && ((i) => <Change by={wordProbability(document, i, edited) - wordProbability(document, i)} />)}
      />
      <ModeLegend kinds={KINDS} />
      {details.focus.length > 0 && (
        <p class="chips unsaved">
          Also attributed:
          {details.focus.map(({ text, against }, i) => (
            <button key={i} type="button" aria-pressed={i === selection?.focus} onClick={() => go({ focus: i + 1 })}>
              “{text}”{against !== undefined && `, not “${against}”`}
            </button>
          ))}
        </p>
      )}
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
