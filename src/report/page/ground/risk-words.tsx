// A summary as words to choose from. The figure under each, and the flag, say what its shade says.
import type { VNode } from "preact";
import { type GroundedWord, isNewNumber } from "../../../grounding/grounding.ts";
import { clipped, fixed } from "../format.ts";
import { Panel } from "../parts/panel.tsx";
import { pictureOf } from "../parts/picture.ts";
import { Term } from "../parts/term.tsx";
import { wordChoice } from "../parts/word-choice.ts";
import { chosenThreshold, flaggedIn, riskText, ThresholdSlider } from "./threshold.tsx";

interface RiskWordsProps {
  words: readonly GroundedWord[];
  chosen: number;
  choose(word: number): void;
}

export function RiskWords({ words, chosen, choose }: RiskWordsProps): VNode {
  const threshold = chosenThreshold();
  const newNumbers = [...words.keys()].filter((i) => isNewNumber(words[i]));
  return (
    <Panel
      title="Summary"
      help={
        <>
          Each word shows its <Term name="Risk">risk</Term> of being unsupported. Choose one, or move with the arrow
          keys.
        </>
      }
      controls={<ThresholdSlider />}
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
            <span class="text">{text}</span>
            <span class="label" dir="ltr">
              {risk >= threshold && "▲"}
              {riskText(risk).replace(/^0/, "")}
            </span>
          </button>
        ))}
      </p>
      <p class="legend">
        ▲ flags a risk of {fixed(threshold)} or more: {flaggedIn(words, threshold).length} of {words.length}.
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
