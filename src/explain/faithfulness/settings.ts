// The four ways in which Xu and Durrett test an attribution: show the model only what it picks, or all but that.

import type { Query } from "../../models/capabilities.ts";
import { type Frame, type ModelInput, withContent } from "../../models/frame.ts";
import { groupBy } from "../../stats/describe.ts";
import type { Document } from "../preset.ts";
import { type Ranking, takeWindows } from "./rankings.ts";

export interface Perturbable extends Pick<Document, "sentences" | "excerpt"> {
  /** As much of the input as attribution saw. */
  frame: Frame;
  fillerToken: number;
  /** Marks each gap between displayed tokens. */
  comma: number[];
}

export interface Setting {
  unit: "tokens" | "sentences";
  /** What a good attribution does to the loss. */
  better: "lower" | "higher";
  budgets: readonly number[];
  input(source: Perturbable, ranking: Ranking, budget: number): ModelInput;
}

const TOKENS = { unit: "tokens", budgets: [0, 1, 2, 4, 8, 16] } as const;
const SENTENCES = { unit: "sentences", budgets: [0, 1, 2, 3, 4] } as const;

export const SETTINGS = {
  "display-tokens": {
    ...TOKENS,
    better: "lower",
    input({ frame, comma }, { positions }, budget) {
      const shown = takeWindows(positions, frame.content, budget).flatMap((position, i, all) =>
        i > 0 && all[i - 1] < position - 1 ? [...comma, frame.ids[position]] : frame.ids[position],
      );
      return withContent(frame, shown);
    },
  },

  "remove-tokens": {
    ...TOKENS,
    better: "higher",
    input({ frame, fillerToken }, { positions }, budget) {
      const removed = takeWindows(positions, frame.content, budget);
      return { ids: frame.ids.map((id, position) => (removed.includes(position) ? fillerToken : id)) };
    },
  },

  "display-sentences": {
    ...SENTENCES,
    better: "lower",
    input: ({ excerpt }, { sentences }, budget) => excerpt(sentences.slice(0, budget)),
  },

  "remove-sentences": {
    ...SENTENCES,
    better: "higher",
    // At least one sentence remains.
    input: ({ excerpt }, { sentences }, budget) =>
      excerpt(sentences.slice(Math.min(budget, sentences.length - 1)).sort((a, b) => a - b)),
  },
} satisfies Record<string, Setting>;

export type SettingName = keyof typeof SETTINGS;

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

/** One decision under one perturbed input. */
export interface Trial {
  /** The cell of the table that its loss counts towards. */
  cell: string;
  input: ModelInput;
  step: number;
}

export interface RankedDecision {
  step: number;
  /** By method. */
  rankings: Map<string, Ranking>;
}

export function cellOf(setting: SettingName, method: string, budget: number): string {
  return `${setting} ${budget} ${method}`;
}

export function trialsOf(
  source: Perturbable,
  decisions: readonly RankedDecision[],
  settings: readonly SettingName[],
): Trial[] {
  return decisions.flatMap(({ step, rankings }) =>
    [...rankings].flatMap(([method, ranking]) =>
      settings.flatMap((name) =>
        SETTINGS[name].budgets.map((budget) => ({
          cell: cellOf(name, method, budget),
          input: { ids: SETTINGS[name].input(source, ranking, budget).ids },
          step,
        })),
      ),
    ),
  );
}

/** One query for each distinct input, since methods often pick the same content. */
export function queriesFor(trials: readonly Trial[], summary: readonly number[]): Query[] {
  return [...groupBy(trials, ({ input }) => `${input.ids}`).values()].map((same) => ({
    input: same[0].input,
    summary,
    steps: [...new Set(same.map(({ step }) => step))],
  }));
}
