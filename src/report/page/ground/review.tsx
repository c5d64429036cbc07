// One summary beside its source, with whatever was found in it. The report and the workbench share this.
import type { ComponentChildren, VNode } from "preact";
import { isCovered, lengthOf, omittedOf } from "../../../coverage/coverage.ts";
import { type CheckedSummary, type GroundedWord, isChecked, isGrounded } from "../../../grounding/grounding.ts";
import type { Span } from "../../../text/span.ts";
import { type Review, supportedIn } from "../../reviews.ts";
import { type Changes, choiceAt, go, indexAt } from "../address.ts";
import { clipped, count, counted, fixed } from "../format.ts";
import { Switch } from "../parts/controls.tsx";
import { type Mark, marked } from "../parts/marked.tsx";
import { Panel } from "../parts/panel.tsx";
import { Term } from "../parts/term.tsx";
import { Caveats } from "./caveats.tsx";
import { Claims, overlapping } from "./claims.tsx";
import { ChosenWord } from "./evidence.tsx";
import { Facts, heldIn } from "./facts.tsx";
import { RiskWords } from "./risk-words.tsx";
import { MarkedSource, type Pointer } from "./source.tsx";
import { chosenThreshold, flaggedIn, flaggedRisk } from "./threshold.tsx";
import { WordTable } from "./word-table.tsx";

const UNITS = ["claim", "word"] as const;

const CUT = {
  checker:
    "✂ A sentence of this source was too long for the checker to read whole, so a claim that rests on it may seem riskier than it is.",
  summarizer:
    "✂ The model read only the start of this source, so a word that rests on the rest may seem riskier than it is. " +
    "The search for evidence covers all of it.",
};

export const noChoice = (prefix = ""): Changes =>
  Object.fromEntries(["claim", "word", "fact"].map((key) => [prefix + key, undefined]));

interface ReviewProps {
  review: Review;
  /** Goes before each key under which the address holds a choice. */
  prefix?: string;
  sourceControls?: ComponentChildren;
  /** Takes the place of the source's panel. */
  sourceEditor?(evidence?: Span): VNode;
  /** Goes under the summary. */
  children?: ComponentChildren;
}

/** What differs between reading a summary by claim, by word, and with no risks at all. */
interface Reading {
  summary: VNode;
  pointer?: Pointer;
  underSource?: VNode;
}

export function ReviewView({ review, prefix = "", sourceControls, sourceEditor, children }: ReviewProps): VNode {
  const { source, documents, truncated } = review;
  const facts = isCovered(review) ? heldIn(review.facts) : [];
  const fact = indexAt(`${prefix}fact`, facts.length);
  const held = (fact === undefined ? [] : facts[fact].evidence).map(
    (span): Mark => ({ ...span, wrap: (text) => <span class="held">{text}</span> }),
  );
  const { summary, pointer, underSource } = readingOf(review, prefix, held);
  const factList = isCovered(review) && (
    <Facts covered={review} chosen={fact} choose={(index) => go({ [`${prefix}fact`]: index + 1 })} />
  );
  return (
    <>
      {truncated && <Caveats notes={[CUT[isChecked(review) ? "checker" : "summarizer"]]} />}
      <div class={`columns grounded ${underSource ? "document" : "review"}`}>
        <div class="stack">
          {summary}
          {children}
          {source && factList}
        </div>
        <div class="stack">
          {sourceEditor?.(pointer?.words[0] ?? pointer?.sentences[0]) ??
            (source ? (
              <MarkedSource of={{ source, documents }} pointer={pointer} controls={sourceControls} />
            ) : (
              factList
            ))}
          {underSource}
        </div>
      </div>
    </>
  );
}

function readingOf(review: Review, prefix: string, held: readonly Mark[]): Reading {
  if (!isGrounded(review)) {
    const text = marked(review.summary, { start: 0, end: review.summary.length }, [held]);
    return {
      summary: (
        <Panel title="Summary" help="Whether the source supports it was not checked.">
          <p class="passage" dir="auto">
            {review.summary.trim() ? text : "The summary is empty."}
          </p>
        </Panel>
      ),
    };
  }
  const unit = isChecked(review) ? choiceAt(`${prefix}by`, UNITS) : "word";
  const name = prefix + unit;
  const parts: readonly { risk: number }[] = unit === "word" ? review.words : (review as CheckedSummary).claims;
  const riskiest = parts.reduce((worst, { risk }, i) => (risk > parts[worst].risk ? i : worst), 0);
  const chosen = indexAt(name, parts.length) ?? riskiest;
  const choice = {
    chosen,
    choose: (index: number) => go({ [name]: index + 1 }),
    controls: isChecked(review) && (
      <Switch name={`${prefix}by`} label="Show risks" choices={UNITS} value={unit} show={(each) => `by ${each}`} />
    ),
  };
  if (isChecked(review) && unit === "claim")
    return { summary: <Claims checked={review} held={held} {...choice} />, pointer: claimPointer(review, chosen) };
  return {
    summary: (
      <>
        <RiskWords words={review.words} skipped={isChecked(review) ? review.skipped : undefined} {...choice} />
        <ChosenWord source={review.source} word={review.words[chosen]} />
      </>
    ),
    pointer: wordPointer(review.words[chosen]),
    underSource: <WordTable grounding={review} name={name} chosen={chosen} />,
  };
}

function claimPointer({ claims, words }: CheckedSummary, chosen: number): Pointer {
  const { evidence: sentences } = claims[chosen];
  const counterparts = flaggedIn(overlapping(words, claims[chosen]), chosenThreshold()).flatMap(({ evidence }) =>
    evidence?.kind === "related" && overlapping(sentences, evidence).length > 0 ? evidence : [],
  );
  const help =
    sentences.length > 0
      ? `What bears most on the chosen claim is marked: ${counted(sentences.length, "sentence")}.`
      : "The chosen claim has no evidence.";
  return { help, sentences, words: counterparts };
}

function wordPointer({ text, evidence }: GroundedWord): Pointer {
  const word = `“${clipped(text, 40)}”`;
  if (!evidence) return { help: `${word} has no evidence.`, sentences: [], words: [] };
  return { help: `The evidence for ${word} is marked.`, sentences: [evidence.sentence], words: [evidence] };
}

/** A review in a line. Length stands beside coverage, which a summary can always raise by being longer. */
export function ReviewFigures({ review }: { review: Review }): VNode {
  return (
    <>
      {isGrounded(review) && (
        <span>
          <Term name="Summary risk" /> <b>{flaggedRisk(review.risk)}</b>
          {isChecked(review) &&
            `, ${count(supportedIn(review.claims))} of ${counted(review.claims.length, "claim")} supported`}
        </span>
      )}
      {isCovered(review) && (
        <span>
          <Term name="coverage">Coverage</Term> <b>{fixed(review.coverage)}</b> in{" "}
          {counted(lengthOf(review.summary), "word")}, {count(omittedOf(review.facts).length)} of{" "}
          {counted(review.facts.length, "fact")} left out
        </span>
      )}
    </>
  );
}
