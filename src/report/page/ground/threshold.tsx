// The risk from which a word or a summary is flagged. It is the reader's choice, and no model runs.

import type { VNode } from "preact";
import type { GroundedWord } from "../../../grounding/grounding.ts";
import { DOUBTFUL } from "../../../grounding/grounding.ts";
import { RISK_STEPS, stepOf } from "../../tally.ts";
import { numberAt } from "../address.ts";
import { fixed } from "../format.ts";
import { Slider } from "../parts/controls.tsx";

export const chosenThreshold = (): number => stepOf(numberAt("threshold", 0, 1) ?? DOUBTFUL) / RISK_STEPS;

export const flaggedIn = (words: readonly GroundedWord[], threshold: number): GroundedWord[] =>
  words.filter(({ risk }) => risk >= threshold);

/** Rounded down, so that a risk just under the threshold never reads as the threshold itself. */
export const riskText = (risk: number): string => fixed(stepOf(risk) / RISK_STEPS);

export const flaggedRisk = (risk: number): string => (risk >= chosenThreshold() ? "▲ " : "") + riskText(risk);

export function ThresholdSlider(): VNode {
  return (
    <Slider name="threshold" label="Flag risks from" value={chosenThreshold()} min={0} max={1} step={1 / RISK_STEPS} />
  );
}
