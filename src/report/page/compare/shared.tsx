// What the views of a comparison have in common.
import type { VNode } from "preact";
import type { Both, ComparedWord } from "../../../explain/comparison/comparison.ts";
import type { Estimate } from "../../../stats/estimate.ts";
import type { Changes } from "../address.ts";
import { interval } from "../format.ts";

export const SIDE_NAMES: Both<string> = { first: "First", second: "Second" };

export function summaryAddress(summary: number, word?: number): Changes {
  return { view: "summary", doc: summary + 1, word: word === undefined ? undefined : word + 1 };
}

export const isCounted = ({ pos }: ComparedWord): boolean => pos !== "PUNCT";

export const hasChanged = ({ first, second }: ComparedWord): boolean => first.mode !== second.mode;

interface FigureProps {
  of: Estimate;
  decimals: number;
  format(value: number, decimals: number): string;
  unit?: string;
}

export function Figure({ of, decimals, format, unit = "" }: FigureProps): VNode {
  return (
    <>
      {of.value === null ? "–" : format(of.value, decimals) + unit} <small>{interval(of, decimals)}</small>
    </>
  );
}
