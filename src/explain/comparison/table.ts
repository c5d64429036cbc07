// Counts changes of mode, and resamples documents for their intervals.
import { type BootstrapOptions, MOST_UNITS, percentileInterval } from "../../stats/bootstrap.ts";
import { sum } from "../../stats/describe.ts";
import { type Estimate, estimate } from "../../stats/estimate.ts";
import { type Random, resampled, seededRandom } from "../../stats/random.ts";
import type { Mode } from "../explanation.ts";
import { MODES } from "../modes.ts";
import { both, type ChangeTable, type ComparedSummary, SIDES, type Side } from "./comparison.ts";

// A unit is a vector of sums: the cells of the table, and then these.
const CELLS = MODES.length ** 2;
const [WORDS, CHANGED, ALIKE, ALIKE_CHANGED] = [CELLS, CELLS + 1, CELLS + 2, CELLS + 3];
const LOG_PROBABILITY = { first: CELLS + 4, second: CELLS + 5 };
const WIDTH = CELLS + 6;

type Figure = (sums: Float64Array) => number;

function at(place: number): Figure {
  return (sums) => sums[place];
}

const cellOf = (from: Mode, to: Mode): number => MODES.indexOf(from) * MODES.length + MODES.indexOf(to);

function inMode(sums: Float64Array, side: Side, mode: Mode): number {
  return sum(MODES.map((other) => sums[side === "first" ? cellOf(mode, other) : cellOf(other, mode)]));
}

export class ChangeTally {
  private summaries = 0;
  private readonly units: Float64Array[] = [];
  private readonly unitOfDocument = new Map<string, Float64Array>();
  private readonly random: Random;

  constructor(private readonly options: Required<BootstrapOptions>) {
    this.random = seededRandom(options.seed);
  }

  /** Summaries of one source share a `document`, and are drawn together. */
  add({ words, logProbability }: Pick<ComparedSummary, "words" | "logProbability">, document: string): void {
    this.summaries++;
    const unit = this.unitOfDocument.get(document) ?? this.nextUnit();
    this.unitOfDocument.set(document, unit);
    for (const side of SIDES) unit[LOG_PROBABILITY[side]] += logProbability[side];
    for (const { pos, first, second } of words) {
      if (pos === "PUNCT") continue;
      const [changed, alike] = [first.mode !== second.mode, first.firstToken === second.firstToken];
      unit[cellOf(first.mode, second.mode)]++;
      unit[WORDS]++;
      if (changed) unit[CHANGED]++;
      if (alike) unit[ALIKE]++;
      if (alike && changed) unit[ALIKE_CHANGED]++;
    }
  }

  /** Further documents join earlier ones at random and are drawn with them, which keeps the spread. */
  private nextUnit(): Float64Array {
    if (this.units.length === MOST_UNITS) return this.units[Math.floor(this.random() * MOST_UNITS)];
    this.units.push(new Float64Array(WIDTH));
    return this.units[this.units.length - 1];
  }

  table(): ChangeTable {
    const { units, options } = this;
    const whole = totalOf(units);
    // Every figure is worked out on the same draws, each holding both runs, so the differences are paired.
    const draws = Array.from({ length: options.resamples }, () => totalOf(resampled(units, this.random)));
    const ratio = (part: Figure, of: Figure): Estimate => {
      // Words from a single document would give an interval of no width, which says nothing.
      const spread = units.filter((unit) => of(unit) > 0).length > 1 ? draws.map((sums) => part(sums) / of(sums)) : [];
      return estimate(part(whole) / of(whole), percentileInterval(spread.filter(Number.isFinite), options.confidence));
    };
    const perWord = (part: Figure): Estimate => ratio(part, at(WORDS));
    const paired = (figure: (sums: Float64Array, side: Side) => number): ChangeTable["logProbability"] => ({
      ...both((side) => perWord((sums) => figure(sums, side))),
      difference: perWord((sums) => figure(sums, "second") - figure(sums, "first")),
    });
    return {
      summaries: this.summaries,
      documents: this.unitOfDocument.size,
      words: whole[WORDS],
      changed: perWord(at(CHANGED)),
      sameFirstToken: { words: whole[ALIKE], changed: ratio(at(ALIKE_CHANGED), at(ALIKE)) },
      logProbability: paired((sums, side) => sums[LOG_PROBABILITY[side]]),
      changes: MODES.flatMap((from) =>
        MODES.map((to) => {
          const cell = cellOf(from, to);
          const shareOfMode = ratio(at(cell), (sums) => inMode(sums, "first", from));
          return { from, to, words: whole[cell], share: perWord(at(cell)), shareOfMode };
        }),
      ),
      shares: MODES.map((mode) => ({ mode, ...paired((sums, side) => inMode(sums, side, mode)) })),
    };
  }
}

function totalOf(units: readonly Float64Array[]): Float64Array {
  const total = new Float64Array(WIDTH);
  for (const unit of units) for (let i = 0; i < WIDTH; i++) total[i] += unit[i];
  return total;
}
