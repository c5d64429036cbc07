// How modes are worked out and drawn, under the thresholds that the reader chose.

import type { VNode } from "preact";
import type { Mode } from "../../../explain/explanation.ts";
import { modeOf, THRESHOLDS } from "../../../scoring/modes.ts";
import type { Place } from "../../documents.ts";
import { go, numberAt } from "../address.ts";
import { Slider } from "../parts/controls.tsx";
import type { Look } from "../parts/markers.ts";

export type Thresholds = typeof THRESHOLDS;

/** A mode, with CT-Hard set apart from the rest of CT. */
export type Kind = Mode | "CT-Hard";

export const LOOKS: Record<Kind, Look> = {
  LM: { label: "LM", colour: "var(--sky)", shape: "square" },
  CT: { label: "CT", colour: "var(--orange)", shape: "circle" },
  "CT-Hard": { label: "CT-Hard", colour: "var(--rust)", shape: "diamond" },
  PT: { label: "PT", colour: "var(--purple)", shape: "up" },
  FT: { label: "FT", colour: "var(--green)", shape: "down" },
  mixed: { label: "mixed", colour: "var(--grey)", shape: "plus" },
};

/** The same colours for paper, pale enough to go behind black text. */
export const TINTS: Record<Kind, string> = {
  LM: "BBE1F6",
  CT: "F5D999",
  "CT-Hard": "D7AA9D",
  PT: "EBC9DC",
  FT: "99D8C7",
  mixed: "D4D6D9",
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

export function Badge({ kind }: { kind: Kind }): VNode {
  return (
    <span class="badge" style={{ "--mode": LOOKS[kind].colour }}>
      {kind}
    </span>
  );
}

export function ThresholdSliders(): VNode {
  const thresholds = chosenThresholds();
  return (
    <>
      {NAMES.map((name) => (
        <Slider key={name} name={name} value={thresholds[name]} step={0.05} {...SLIDERS[name]} />
      ))}
      <ResetThresholds />
    </>
  );
}

export function ResetThresholds(): VNode {
  const reset = (): void => go({ near: undefined, far: undefined, enough: undefined });
  return (
    <button type="button" disabled={!areMoved(chosenThresholds())} onClick={reset}>
      Reset thresholds
    </button>
  );
}
