// The passes that a document's decisions need. Methods often pick the same content, and one pass then serves them all.
import type { Query } from "../../models/capabilities.ts";
import type { ModelInput } from "../../models/frame.ts";
import { groupBy } from "../../stats/describe.ts";
import type { Ranking } from "./rankings.ts";
import { type Perturbable, SETTINGS, type SettingName } from "./settings.ts";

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

/** One query for each distinct input. */
export function queriesFor(trials: readonly Trial[], summary: readonly number[]): Query[] {
  return [...groupBy(trials, ({ input }) => `${input.ids}`).values()].map((same) => ({
    input: same[0].input,
    summary,
    steps: [...new Set(same.map(({ step }) => step))],
  }));
}
