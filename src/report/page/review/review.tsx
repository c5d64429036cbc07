// One summary beside its source, with whatever was found in it. The report and the workbench share this.
import type { ComponentChildren, VNode } from "preact";
import { isCovered, lengthOf, omittedOf } from "../../../coverage/coverage.ts";
import { type CheckedSummary, type GroundedWord, isChecked, isGrounded } from "../../../grounding/grounding.ts";
import type { Span } from "../../../text/span.ts";
import { type Review, supportedIn } from "../../reviews.ts";
import { type Changes, choiceAt, go, indexAt } from "../address.ts";
import { clipped, count, counted, fixed } from "../format.ts";
import { Term } from "../glossary.tsx";
import type { Choice } from "../parts/choosing.tsx";
import { Switch } from "../parts/controls.tsx";
import { Panel } from "../parts/panel.tsx";
import { type Layer, layerOf, marked, Notices, Passage } from "../parts/texts.tsx";
import { Claims, overlapping, riskiestOf } from "./claims.tsx";
import { Facts, heldIn } from "./facts.tsx";
import { MarkedSource, type Pointer } from "./source.tsx";
import { ChosenWord, chosenThreshold, flaggedIn, flaggedRisk, RiskWords, WordTable } from "./words.tsx";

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
  summary: ComponentChildren;
  pointer?: Pointer;
  underSource?: VNode;
}

export function ReviewView({ review, prefix = "", sourceControls, sourceEditor, children }: ReviewProps): VNode {
  const { source, documents, truncated } = review;
  const facts = isCovered(review) ? heldIn(review.facts) : [];
  const fact = indexAt(`${prefix}fact`, facts.length);
  const held = layerOf(fact === undefined ? [] : facts[fact].evidence, (text) => <span class="held">{text}</span>);
  const { summary, pointer, underSource } = readingOf(review, prefix, held);
  const choice: Choice = { chosen: fact, choose: (index) => go({ [`${prefix}fact`]: index + 1 }) };
  const factList = isCovered(review) && <Facts covered={review} choice={choice} />;
  const sourceText = source && <MarkedSource of={{ source, documents }} pointer={pointer} controls={sourceControls} />;
  return (
    <>
      {truncated && <Notices notes={[CUT[isChecked(review) ? "checker" : "summarizer"]]} />}
      <div class={`columns grounded ${underSource ? "document" : "review"}`}>
        <div class="stack">
          {summary}
          {children}
          {source && factList}
        </div>
        <div class="stack">
          {sourceEditor?.(pointer?.words[0] ?? pointer?.sentences[0]) ?? (sourceText || factList)}
          {underSource}
        </div>
      </div>
    </>
  );
}

function readingOf(review: Review, prefix: string, held: Layer): Reading {
  if (!isGrounded(review)) {
    const text = <Passage>{review.summary.trim() ? marked(review.summary, [held]) : "The summary is empty."}</Passage>;
    return {
      summary: (
        <Panel title="Summary" help="Whether the source supports it was not checked.">
          {text}
        </Panel>
      ),
    };
  }
  const unit = isChecked(review) ? choiceAt(`${prefix}by`, UNITS) : "word";
  const name = prefix + unit;
  const parts: readonly { risk: number }[] = unit === "word" ? review.words : (review as CheckedSummary).claims;
  const chosen = indexAt(name, parts.length) ?? riskiestOf(parts);
  const choice = { name, chosen, choose: (index: number) => go({ [name]: index + 1 }) };
  const controls = isChecked(review) && (
    <Switch name={`${prefix}by`} label="Show risks" choices={UNITS} show={(each) => `by ${each}`} />
  );
  if (isChecked(review) && unit === "claim")
    return { summary: <Claims {...{ review, choice, controls, held }} />, pointer: claimPointer(review, chosen) };
  const shared = { review, choice, controls };
  return {
    summary: [<RiskWords {...shared} />, <ChosenWord {...shared} />],
    pointer: wordPointer(review.words[chosen]),
    underSource: <WordTable {...shared} />,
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
