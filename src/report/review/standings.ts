// Which systems are better or worse than the baseline. The terminal, the gate and the page all ask here.
import type { Interval } from "../../stats/bootstrap.ts";
import { mean, present } from "../../stats/describe.ts";
import { orNull } from "../../stats/estimate.ts";
import { fewestPairs, pairedInterval, pairsNeeded } from "../../stats/paired-test.ts";
import { type Figures, gridOf, MEASURES, type Measure, measuresIn, type Scoresheet, valuesOf } from "./scoresheet.ts";

/** Of all the intervals together, by Bonferroni's correction. */
export const CONFIDENCE = 0.95;

/** A difference that would take more sources than this is too small to matter. */
const MOST_NEEDED = 10_000;

export interface SystemStanding {
  system: string;
  /** Those that were checked, the empty ones among them. */
  summaries: number;
  /** Each of these three scores 0. A source is missing if only other systems have it. */
  empty: number;
  failed: number;
  missing: number;
  /** Over the sources. */
  means: Figures;
}

export interface SystemComparison {
  system: string;
  baseline: string;
  measure: Measure;
  /** The mean over the sources of the system's score less the baseline's. */
  difference: number | null;
  interval: Interval | null;
  verdict: "better" | "worse" | "unclear" | "too-few";
  sources: number;
  /** For `unclear`, about how many sources would settle it, unless it is too small. For `too-few`, the fewest that could. */
  sourcesNeeded: number | null;
}

export interface Standings {
  baseline: string;
  sources: number;
  systems: SystemStanding[];
  comparisons: SystemComparison[];
  /** Those for which some sources were left out, since only some systems had key facts or references there. */
  unevenMeasures: Measure[];
}

/** `baseline` is an index among the systems. */
export function standingsOf(sheet: Scoresheet, baseline: number): Standings {
  const grid = gridOf(sheet);
  const measured = measuresIn(sheet).map((measure) => ({ measure, values: valuesOf(grid, measure) }));
  const tested = measured.filter(({ measure }) => MEASURES[measure].givesVerdict);
  const tail = (1 - CONFIDENCE) / (2 * tested.length * (sheet.systems.length - 1));

  const systems = sheet.systems.map((system, i): SystemStanding => {
    const rows = grid[i].flat();
    const means = measured.map(({ measure, values }) => [measure, mean(present(values[i]))] as const);
    return {
      system,
      summaries: rows.filter(({ figures }) => figures).length,
      empty: rows.filter(({ figures }) => figures?.length === 0).length,
      failed: rows.filter(({ figures }) => !figures).length,
      missing: grid[i].filter(({ length }) => length === 0).length,
      means: Object.fromEntries(means.filter(([, value]) => !Number.isNaN(value))),
    };
  });
  const comparisons = sheet.systems.flatMap((system, i) =>
    (i === baseline ? [] : tested).map(({ measure, values }) => {
      const differences = present(values[i].map((value, source) => value - values[baseline][source]));
      return { system, baseline: sheet.systems[baseline], measure, ...compare(differences, tail) };
    }),
  );
  const unevenMeasures = tested
    .filter(({ values }) =>
      values.some((own) => own.some((value, i) => Number.isNaN(value) !== Number.isNaN(values[0][i]))),
    )
    .map(({ measure }) => measure);
  return { baseline: sheet.systems[baseline], sources: sheet.sources.length, systems, comparisons, unevenMeasures };
}

function compare(differences: number[], tail: number): Omit<SystemComparison, "system" | "baseline" | "measure"> {
  const interval = pairedInterval(differences, tail) ?? null;
  const found = { difference: orNull(mean(differences)), interval, sources: differences.length };
  if (!interval) return { ...found, verdict: "too-few", sourcesNeeded: fewestPairs(tail) };
  if (interval.low > 0) return { ...found, verdict: "better", sourcesNeeded: null };
  if (interval.high < 0) return { ...found, verdict: "worse", sourcesNeeded: null };
  const needed = pairsNeeded(differences, interval);
  const step = 10 ** Math.max(0, Math.floor(Math.log10(needed)) - 1);
  return {
    ...found,
    verdict: "unclear",
    sourcesNeeded: needed <= MOST_NEEDED ? step * Math.ceil(needed / step) : null,
  };
}
