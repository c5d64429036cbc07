// A summary as words to choose from. The figure under each, and the flag, say what its shade says.
import type { ComponentChildren, VNode } from "preact";
import { type GroundedWord, isNewNumber, riskText } from "../../../grounding/grounding.ts";
import type { Span } from "../../../text/span.ts";
import { clipped, fixed } from "../format.ts";
import { Panel } from "../parts/panel.tsx";
import { pictureOf } from "../parts/picture.ts";
import { Term } from "../parts/term.tsx";
import { wordChoice } from "../parts/word-choice.ts";
import { chosenThreshold, flaggedIn, ThresholdSlider } from "./threshold.tsx";

interface RiskWordsProps {
  words: readonly GroundedWord[];
  skipped?: readonly Span[];
  chosen: number;
  choose(word: number): void;
  controls?: ComponentChildren;
}

export function RiskWords({ words, skipped = [], chosen, choose, controls }: RiskWordsProps): VNode {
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
      help={
        <>
          Each word shows its <Term name="Risk">risk</Term> of being unsupported. Choose one, or move with the arrow
          keys.
        </>
      }
      controls={
        <>
          {controls}
          <ThresholdSlider />
        </>
      }
      svg={pictureOf}
    >
      <p class="summary" dir="auto">
        {words.map(({ text, risk }, i) => (
          <button
            key={i}
            type="button"
            class={risk >= threshold ? "word risky flagged" : "word risky"}
            style={{ "--risk": risk }}
            aria-pressed={i === chosen}
            {...wordChoice(i, chosen, choose)}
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
      {newNumbers.length > 0 && (
        <p class="chips unsaved">
          Numbers that the source does not have as written:
          {newNumbers.map((i) => (
            <button key={i} type="button" dir="auto" aria-pressed={i === chosen} onClick={() => choose(i)}>
              {clipped(words[i].text, 24)}
            </button>
          ))}
        </p>
      )}
    </Panel>
  );
}
