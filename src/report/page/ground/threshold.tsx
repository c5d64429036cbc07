// The risk from which a word or a summary is flagged. It is the reader's choice, and no model runs.

import type { VNode } from "preact";
import type { GroundedWord } from "../../../grounding/grounding.ts";
import { DOUBTFUL, riskText } from "../../../grounding/grounding.ts";
import { numberAt } from "../address.ts";
import { Slider } from "../parts/controls.tsx";

export const chosenThreshold = (): number => Number(riskText(numberAt("threshold", 0, 1) ?? DOUBTFUL));

export const flaggedIn = (words: readonly GroundedWord[], threshold: number): GroundedWord[] =>
  words.filter(({ risk }) => risk >= threshold);

export const flaggedRisk = (risk: number): string => (risk >= chosenThreshold() ? "▲ " : "") + riskText(risk);

export function ThresholdSlider(): VNode {
  return <Slider name="threshold" label="Flag risks from" value={chosenThreshold()} min={0} max={1} step={0.01} />;
}
