// A summary's risks word by word: the words, the chosen one's evidence, and the table of all.
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import {
  DOUBTFUL,
  type Evidence,
  type GroundedWord,
  type Grounding,
  isNewNumber,
  riskText,
} from "../../../grounding/grounding.ts";
import type { Span } from "../../../text/span.ts";
import { type Changes, numberAt } from "../address.ts";
import { capitalized, clipped, fixed, textIn } from "../format.ts";
import { glossed, Term } from "../glossary.tsx";
import { type Choice, choosing } from "../parts/choosing.tsx";
import { numberColumn, OFFSETS } from "../parts/columns.tsx";
import { Chips, Slider } from "../parts/controls.tsx";
import { Panel } from "../parts/panel.tsx";
import { Table } from "../parts/table.tsx";
import { LONGEST_QUOTE, marked, Passage } from "../parts/texts.tsx";
import { wordMarks } from "./source.tsx";

/** The risk from which a word or a summary is flagged. It is the reader's choice, and no model runs. */
export const chosenThreshold = (): number => Number(riskText(numberAt("threshold", 0, 1) ?? DOUBTFUL));

export const flaggedIn = (words: readonly GroundedWord[], threshold: number): GroundedWord[] =>
  words.filter(({ risk }) => risk >= threshold);

export const flaggedRisk = (risk: number): string => (risk >= chosenThreshold() ? "▲ " : "") + riskText(risk);

export function ThresholdSlider(): VNode {
  return <Slider name="threshold" label="Flag risks from" value={chosenThreshold()} min={0} max={1} step={0.01} />;
}

/** What each of the panels of a summary's risks is given. */
export interface RiskProps<Review> {
  review: Review;
  /** Among the claims or the words. The address holds it under `name`. */
  choice: Required<Choice> & { name: string };
  controls: ComponentChildren;
}

type WordProps = RiskProps<Grounding & { skipped?: Span[] }>;

/** The figure under each word, and the flag, say what its shade says. */
export function RiskWords({ review: { words, skipped = [] }, choice, controls }: WordProps): VNode {
  const threshold = chosenThreshold();
  // What the checker read of each word, such as the stop of "[1].".
  const read = words.map(({ text, start }) =>
    text.replace(/./gs, (unit, at) =>
      skipped.some((span) => span.start <= start + at && start + at < span.end) ? "" : unit,
    ),
  );
  const isSkipped = read.map((text) => text === "");
  const newNumbers = [...words.keys()].filter((i) => isNewNumber({ ...words[i], text: read[i] }));
  return (
    <Panel
      title="Summary"
      help={glossed`Each word shows its [risk] of being unsupported. Choose one, or move with the arrow keys.`}
      controls={[controls, <ThresholdSlider />]}
      svg
    >
      <p class="summary" dir="auto">
        {words.map(({ text, risk }, i) => (
          <button
            key={i}
            class={risk >= threshold ? "word risky flagged" : "word risky"}
            style={{ "--risk": risk }}
            {...choosing(i, choice, "words")}
          >
            <span class={isSkipped[i] ? "text skipped" : "text"}>{text}</span>
            <span class="label" dir="ltr">
              {risk >= threshold && "▲"}
              {isSkipped[i] ? "–" : riskText(risk).replace(/^0/, "")}
            </span>
          </button>
        ))}
      </p>
      <p class="legend">
        ▲ flags a risk of {fixed(threshold)} or more: {flaggedIn(words, threshold).length} of {words.length}.
        {isSkipped.includes(true) && " Grey italics were not checked."}
      </p>
      <Chips
        label="Numbers that the source does not have as written:"
        chips={newNumbers.map((i) => clipped(words[i].text, 24))}
        chosen={newNumbers.indexOf(choice.chosen)}
        choose={(i) => choice.choose(newNumbers[i])}
      />
    </Panel>
  );
}

const KINDS: Record<Evidence["kind"], string> = {
  same: "the same word",
  related: "a related word",
  sentence: "only the closest sentence",
};

const evidenceKind = (evidence: Evidence | null): string => (evidence ? KINDS[evidence.kind] : "none");

export function ChosenWord({ review: { source, words }, choice }: WordProps): VNode {
  const { text, risk, reason, evidence } = words[choice.chosen];
  return (
    <Panel title={`Is “${clipped(text, 40)}” supported?`} svg>
      <div aria-live="polite">
        <p class="judgment">
          <span class="probability">{riskText(risk)}</span>
          <span>
            <b>{risk >= chosenThreshold() ? "▲ Flagged" : "Not flagged"}.</b> {capitalized(reason)}.
          </span>
        </p>
        <p class="help">
          <Term name="Evidence" />: {evidence ? evidenceKind(evidence) : "nothing in the source resembles it"}.
        </p>
        {evidence && <Passage>{quotationOf(source, evidence)}</Passage>}
      </div>
    </Panel>
  );
}

function quotationOf(source: string, evidence: Evidence): ComponentChildren {
  const { kind, start, end, sentence } = evidence;
  if (kind === "sentence") return clipped(source.slice(start, end), LONGEST_QUOTE);
  const around = LONGEST_QUOTE / 2;
  const from = Math.max(sentence.start, start - around);
  const upToWord = marked(source, [wordMarks([evidence])], { start: from, end });
  return [from > sentence.start && "…", upToWord, clipped(source.slice(end, sentence.end), around)];
}

export function WordTable({ review: { source, words }, choice: { name, chosen } }: WordProps): VNode {
  const ranked = useMemo(
    () => words.map((word, index) => ({ ...word, index })).sort((a, b) => b.risk - a.risk),
    [words],
  );
  const threshold = chosenThreshold();
  const to = ({ index }: { index: number }): Changes => ({ [name]: index + 1 });
  const sentenceOf = ({ evidence }: GroundedWord): string | null => evidence && textIn(source, evidence.sentence);
  const cited = ({ evidence }: GroundedWord): string | undefined =>
    evidence && evidence.kind !== "sentence" ? textIn(source, evidence) : undefined;
  return (
    <Table
      name="risks"
      title="Words by risk"
      rows={ranked}
      open={chosen}
      pageSize={10}
      columns={[
        { name: "Word", value: ({ text }) => text, show: ({ text }) => clipped(text, 24), to },
        ...OFFSETS,
        numberColumn("Risk", ({ risk }: GroundedWord) => risk, flaggedRisk),
        { name: "Flagged", value: ({ risk }) => risk >= threshold, hidden: true },
        { name: "Reason", value: ({ reason }) => reason, kind: "prose" },
        { name: "Evidence", value: ({ evidence }) => evidenceKind(evidence) },
        { name: "Source word", value: cited, hidden: true },
        { name: "Source sentence", value: sentenceOf, hidden: true },
      ]}
    />
  );
}
