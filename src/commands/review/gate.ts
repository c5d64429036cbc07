// Why a review does not pass. It passes only if every system was compared with the baseline on everything.
import { option } from "../../errors.ts";
import { MEASURES } from "../../report/review/scoresheet.ts";
import type { Standings } from "../../report/review/standings.ts";
import { headlinesOf } from "../../report/review/wording.ts";

export function objectionsTo(standings: Standings): string[] {
  const { systems, comparisons, baseline } = standings;
  if (systems.length < 2) return [`There is no other system to compare with ${baseline}. Give each a file and a name.`];
  if (comparisons.length === 0) return ["No summary was checked."];

  const failing = comparisons.filter(({ verdict }) => verdict === "worse" || verdict === "too-few");
  // Zeros for what the baseline lacks would hide a system that is worse on the rest.
  const incomplete = systems.flatMap(({ system, failed, missing }) =>
    failed + missing > 0 ? `${system} has no checked summary of ${failed + missing} source(s).` : [],
  );
  const uneven = standings.unevenMeasures.map(
    (measure) =>
      `On some sources, only some systems' records allow ${MEASURES[measure].label}. ` +
      `Give all the same key facts and references, as with ${option("join")}.`,
  );
  return [...headlinesOf({ ...standings, comparisons: failing }), ...incomplete, ...uneven];
}
