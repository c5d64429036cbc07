// How modes are worked out and drawn, under the thresholds that the reader chose.
import type { ComponentChildren, VNode } from "preact";
import type { Mode } from "../../../explain/explanation.ts";
import { modeOf, THRESHOLDS } from "../../../scoring/modes.ts";
import type { TaggedWord } from "../../../text/words.ts";
import type { Place } from "../../documents.ts";
import { go, numberAt } from "../address.ts";
import { Term } from "../glossary.tsx";
import { type Choice, choosing } from "../parts/choosing.tsx";
import type { Column } from "../parts/columns.tsx";
import { Slider } from "../parts/controls.tsx";
import type { Pen } from "../parts/markers.ts";
import { Badge } from "../parts/texts.tsx";

export type Thresholds = typeof THRESHOLDS;

/** A mode, with CT-Hard set apart from the rest of CT. */
export type Kind = Mode | "CT-Hard";

/** `tint` is the colour for paper, pale enough to go behind black text. */
export const LOOKS: Record<Kind, Pen & { tint: string; meaning: string }> = {
  LM: { colour: "var(--sky)", shape: "square", tint: "BBE1F6", meaning: "any model" },
  CT: { colour: "var(--orange)", shape: "circle", tint: "F5D999", meaning: "the source" },
  "CT-Hard": { colour: "var(--rust)", shape: "diamond", tint: "D7AA9D", meaning: "(CT*) no one sentence" },
  PT: { colour: "var(--purple)", shape: "up", tint: "EBC9DC", meaning: "pre-training" },
  FT: { colour: "var(--green)", shape: "down", tint: "99D8C7", meaning: "fine-tuning" },
  mixed: { colour: "var(--grey)", shape: "plus", tint: "D4D6D9", meaning: "unclear" },
};

export const KINDS = Object.keys(LOOKS) as Kind[];

const SLIDERS: Record<keyof Thresholds, { label: string; min: number; max: number }> = {
  near: { label: "Models agree below", min: 0.05, max: 1 },
  far: { label: "Models differ above", min: 1, max: 1.95 },
  enough: { label: "One sentence suffices at", min: 0.05, max: 1 },
};
const NAMES = Object.keys(SLIDERS) as (keyof Thresholds)[];

export function chosenThresholds(): Thresholds {
  const [near, far, enough] = NAMES.map(
    (name) => numberAt(name, SLIDERS[name].min, SLIDERS[name].max) ?? THRESHOLDS[name],
  );
  return { near, far, enough };
}

export const areMoved = (thresholds: Thresholds): boolean =>
  NAMES.some((name) => thresholds[name] !== THRESHOLDS[name]);

export function kindOf({ x, y, best }: Place, thresholds: Thresholds): Kind {
  const mode = modeOf({ lm: x, empty: y }, thresholds);
  return mode === "CT" && best !== undefined && best < thresholds.enough ? "CT-Hard" : mode;
}

export const ModeBadge = ({ kind }: { kind: Kind }): VNode => <Badge colour={LOOKS[kind].colour}>{kind}</Badge>;

export function modeColumn<Row>(name: string, value: (row: Row) => Kind): Column<Row> {
  return { name, value, show: (row) => <ModeBadge kind={value(row)} /> };
}

export function ThresholdSliders(): ComponentChildren {
  const thresholds = chosenThresholds();
  const sliders = NAMES.map((name) => <Slider name={name} value={thresholds[name]} step={0.05} {...SLIDERS[name]} />);
  return [sliders, <ResetThresholds />];
}

export function ResetThresholds(): VNode {
  const reset = (): void => go({ near: undefined, far: undefined, enough: undefined });
  return (
    <button type="button" disabled={!areMoved(chosenThresholds())} onClick={reset}>
      Reset thresholds
    </button>
  );
}

/** The functions take a word's index. */
interface ModeWordsProps {
  summary: string;
  words: readonly TaggedWord[];
  kindAt(word: number): Kind;
  choice: Choice;
  /** By default only the chosen word is. */
  isPressed?(word: number): boolean;
  /** Goes under a word's mode. */
  under?(word: number): ComponentChildren;
}

/** A summary as words to choose from, each coloured by its mode. */
export function ModeWords({ summary, words, kindAt, choice, isPressed, under }: ModeWordsProps): VNode {
  function button(i: number): VNode {
    const { start, end, pos } = words[i];
    const kind = kindAt(i);
    const plain = pos === "PUNCT";
    return (
      <button
        key={i}
        class={plain ? "word plain" : "word"}
        style={{ "--mode": LOOKS[kind].colour }}
        {...choosing(i, choice, "words")}
        aria-pressed={isPressed?.(i) ?? i === choice.chosen}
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

export function ModeLegend({ kinds }: { kinds: readonly Kind[] }): VNode {
  return (
    <p class="legend">
      {kinds.map((kind) => (
        <Term key={kind} name={kind}>
          <ModeBadge kind={kind} /> {LOOKS[kind].meaning}
        </Term>
      ))}
    </p>
  );
}
