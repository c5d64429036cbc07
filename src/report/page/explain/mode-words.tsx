// A summary as words to choose from, each coloured by its mode.
import type { ComponentChildren, VNode } from "preact";
import type { TaggedWord } from "../../../text/words.ts";
import { Term } from "../parts/term.tsx";
import { wordChoice } from "../parts/word-choice.ts";
import { Badge, type Kind, LOOKS } from "./modes.tsx";

/** The functions take a word's index. */
interface ModeWordsProps {
  summary: string;
  words: readonly TaggedWord[];
  kindAt(word: number): Kind;
  chosen?: number;
  /** By default only the chosen word is. */
  isPressed?(word: number): boolean;
  onChoose(word: number): void;
  /** Goes under a word's mode. */
  under?(word: number): ComponentChildren;
}

export function ModeWords({ summary, words, kindAt, chosen, isPressed, onChoose, under }: ModeWordsProps): VNode {
  function button(i: number): VNode {
    const { start, end, pos } = words[i];
    const kind = kindAt(i);
    const plain = pos === "PUNCT";
    return (
      <button
        key={i}
        type="button"
        class={plain ? "word plain" : "word"}
        style={{ "--mode": LOOKS[kind].colour }}
        aria-pressed={isPressed?.(i) ?? i === chosen}
        {...wordChoice(i, chosen, onChoose)}
      >
        <span class="text">{summary.slice(start, end)}</span>
        {!plain && <span class="label">{kind === "CT-Hard" ? "CT*" : kind === "mixed" ? "mix" : kind}</span>}
        {!plain && under?.(i)}
      </button>
    );
  }

  // Words with no space between them stay on one line.
  const groups: number[][] = [];
  for (const [i, { start }] of words.entries()) {
    if (words[i - 1]?.end === start) groups[groups.length - 1].push(i);
    else groups.push([i]);
  }

  return (
    <p class="summary" dir="auto">
      {groups.map((group) => (
        <span key={group[0]}>{group.map(button)}</span>
      ))}
      {words.length === 0 && "The summary is empty."}
    </p>
  );
}

const MEANINGS = {
  LM: "any model",
  CT: "the source",
  "CT-Hard": "(CT*) no one sentence",
  PT: "pre-training",
  FT: "fine-tuning",
  mixed: "unclear",
};

export function ModeLegend({ kinds }: { kinds: readonly Kind[] }): VNode {
  return (
    <p class="legend">
      {kinds.map((kind) => (
        <Term key={kind} name={kind}>
          <Badge kind={kind} /> {MEANINGS[kind]}
        </Term>
      ))}
    </p>
  );
}
