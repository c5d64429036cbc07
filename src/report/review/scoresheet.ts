// The figures of every record of a run, by system and source. It holds no texts, so a page can have the whole of it.
import { mean, present } from "../../stats/describe.ts";

export interface MeasureTraits {
  label: string;
  /** Higher is better, and a summary that was lost scores 0. The others only describe the summaries that there are. */
  isScore?: boolean;
  /** Only a measure that agrees with people better than a simple baseline does: see docs/measurements.md. */
  givesVerdict?: boolean;
}

const TRAITS = {
  support: { label: "support", isScore: true, givesVerdict: true },
  likelihoodSupport: { label: "support by likelihood", isScore: true },
  coverage: { label: "coverage", isScore: true, givesVerdict: true },
  referenceCoverage: { label: "coverage of references", isScore: true },
  sourceCoverage: { label: "coverage of the source", isScore: true },
  rouge: { label: "ROUGE-1 recall", isScore: true, givesVerdict: true },
  length: { label: "words" },
  copying: { label: "copying" },
};

export type Measure = keyof typeof TRAITS;

export const MEASURES: Record<Measure, MeasureTraits> = TRAITS;

export type Figures = Partial<Record<Measure, number>>;

/** One record. `system` and `source` are indices. */
export interface Row {
  system: number;
  source: number;
  /** Absent if the record failed. */
  figures?: Figures;
}

export interface Scoresheet {
  systems: string[];
  /** Each one's topic or id. */
  sources: string[];
  rows: Row[];
}

/** The rows by system and then by source. */
export type Grid = Row[][][];

export function gridOf({ systems, sources, rows }: Scoresheet): Grid {
  const grid: Grid = systems.map(() => sources.map(() => []));
  for (const row of rows) grid[row.system][row.source].push(row);
  return grid;
}

export function measuresIn({ rows }: Scoresheet): Measure[] {
  const all = Object.keys(MEASURES) as Measure[];
  return all.filter((measure) => rows.some(({ figures }) => figures?.[measure] !== undefined));
}

/** A measure by system and then by source. It is NaN where the records do not allow it, as for want of key facts. */
export function valuesOf(grid: Grid, measure: Measure): number[][] {
  const lostValues = (grid[0] ?? []).map((_, source) => {
    const checked = grid.flatMap((own) => own[source]).filter(({ figures }) => figures);
    const applies = checked.length === 0 || checked.some(({ figures }) => figures?.[measure] !== undefined);
    return applies && MEASURES[measure].isScore ? 0 : Number.NaN;
  });
  return grid.map((own) =>
    own.map((rows, source) => {
      const values = rows.map(({ figures }) => (figures ? (figures[measure] ?? Number.NaN) : lostValues[source]));
      return rows.length > 0 ? mean(present(values)) : lostValues[source];
    }),
  );
}

/** For each source, how far each system's scores lie above the baseline's, added up with their signs and without. */
export function gapsOf(sheet: Scoresheet, baseline: number): { lead: number; distance: number }[][] {
  const grid = gridOf(sheet);
  const scores = measuresIn(sheet).flatMap((measure) => (MEASURES[measure].isScore ? [valuesOf(grid, measure)] : []));
  return grid.map((own, system) =>
    own.map((_, source) => {
      const gap = { lead: 0, distance: 0 };
      for (const values of scores) {
        const difference = values[system][source] - values[baseline][source] || 0;
        gap.lead += difference;
        gap.distance += Math.abs(difference);
      }
      return gap;
    }),
  );
}
