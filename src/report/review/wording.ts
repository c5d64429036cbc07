// Standings in words, the same at the terminal, in Markdown and on the page.
import { groupBy } from "../../stats/describe.ts";
import { MEASURES, type Measure } from "./scoresheet.ts";
import { CONFIDENCE, type Standings, type SystemComparison } from "./standings.ts";

/** How a name of the user's is set among these words. */
export type Quote = (text: string) => string;

export const VERDICT_NAMES = { better: "better", worse: "worse", unclear: "unclear", "too-few": "too few to tell" };

export const INTERVALS = `The intervals hold together with ${100 * CONFIDENCE}% confidence.`;

const LIST = new Intl.ListFormat("en-GB");

/** A sentence for each system but the baseline. */
export function headlinesOf({ comparisons, baseline }: Standings, quote: Quote = String): string[] {
  return Array.from(
    groupBy(comparisons, ({ system }) => system),
    ([system, own]) => {
      const [worse, better, tooFew] = ["worse", "better", "too-few"].map((wanted) =>
        LIST.format(own.filter(({ verdict }) => verdict === wanted).map(({ measure }) => MEASURES[measure].label)),
      );
      const [name, rival] = [quote(system), quote(baseline)];
      if (worse) return `${name} is worse than ${rival} in ${worse}${better && `, and better in ${better}`}.`;
      if (tooFew) return `There are too few sources to compare ${name} with ${rival} in ${tooFew}.`;
      if (better) return `${name} is better than ${rival} in ${better}.`;
      return `${name} is not clearly better or worse than ${rival}.`;
    },
  );
}

/** What would settle a comparison that is open. */
export function adviceOn({ verdict, sources, sourcesNeeded }: SystemComparison): string {
  if (verdict === "too-few") return `needs at least ${sourcesNeeded} sources, and has ${sources}`;
  if (verdict !== "unclear") return "";
  return sourcesNeeded
    ? `about ${sourcesNeeded.toLocaleString("en")} sources would settle it`
    : "too small a difference to settle";
}

/** A sentence for each system that has summaries which score 0 unread. */
export function lossesOf({ systems }: Standings, quote: Quote = String): string[] {
  return systems.flatMap(({ system, empty, failed, missing }) => {
    const losses = Object.entries({ empty, failed, missing }).flatMap(([kind, n]) => (n > 0 ? `${n} ${kind}` : []));
    if (losses.length === 0) return [];
    const scored = empty + failed + missing > 1 ? "summaries, which score" : "summary, which scores";
    return `${quote(system)} has ${LIST.format(losses)} ${scored} 0.`;
  });
}

export const measuresOf = ({ systems }: Standings): Measure[] =>
  (Object.keys(MEASURES) as Measure[]).filter((measure) => systems.some(({ means }) => measure in means));

export const decimalsOf = (measure: Measure): number => (measure === "length" ? 0 : 2);

/** How to read the figures that get no verdict, or that a longer summary raises. */
export function hintsOn(standings: Standings): string[] {
  const measures = measuresOf(standings);
  const untested = measures.filter((measure) => MEASURES[measure].isScore && !MEASURES[measure].givesVerdict);
  const seesOmissions = measures.includes("coverage") || measures.includes("rouge");
  return [
    ...untested.map((measure) => `The ${MEASURES[measure].label} is too rough a measure for a verdict.`),
    seesOmissions
      ? "A longer summary covers more, so mind the words."
      : "Without key facts or references, no verdict sees what a summary leaves out.",
  ];
}
