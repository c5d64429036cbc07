// How well heads tell unfaithful summaries from faithful ones, on sources that they were not fitted to.
import { bootstrapInterval } from "../../stats/bootstrap.ts";
import { groupBy, sum } from "../../stats/describe.ts";
import { type Estimate, estimate } from "../../stats/estimate.ts";
import { areaUnderCurve, type Case } from "../../stats/roc.ts";
import { FOLDS, foldsFor } from "../training.ts";
import type { CheckerCoefficients, Heads } from "./heads.ts";
import {
  balancedAccuracy,
  type Decisions,
  decisionsOn,
  fitHeads,
  type LabelledSummary,
  worstLogOdds,
} from "./training.ts";

export function heldOutFigures(
  summaries: readonly LabelledSummary[],
  ready: Heads,
): Required<CheckerCoefficients>["heldOutSummaries"] {
  const foldOf = foldsFor(summaries);
  const fits = Array.from({ length: FOLDS }, (_, fold) =>
    fitHeads(
      summaries.filter((summary) => foldOf(summary) !== fold),
      ready,
    ),
  );
  return {
    fitted: figuresOf(
      summaries,
      summaries.map((summary) => worstLogOdds(fits[foldOf(summary)].claims, summary)),
    ),
    ready: figuresOf(
      summaries,
      summaries.map((summary) => worstLogOdds(ready.claims, summary)),
    ),
    entailment: figuresOf(summaries, summaries.map(greatestDoubt)),
  };
}

/** The baseline: the checker's own log-odds on the claim that it doubts most, with nothing fitted. */
export function greatestDoubt({ claims }: LabelledSummary): number {
  return Math.max(...claims.map(({ measures }) => Math.min(measures.narrowDoubt[0], measures.lastDoubt[0])));
}

export function figuresOf(
  cases: readonly Case[],
  logOdds: readonly number[],
): { area: Estimate; balancedAccuracy: Estimate } {
  return { area: areaUnderCurve(cases, logOdds), balancedAccuracy: meritOf(cases, logOdds, balancedAccuracy) };
}

/** Of flagging the cases whose log-odds are above 0. Its interval comes from resampling whole groups. */
export function meritOf(
  cases: readonly Case[],
  logOdds: readonly number[],
  merit: (decisions: Decisions) => number,
): Estimate {
  const groups = Array.from(groupBy(cases.keys(), (i) => cases[i].group).values(), (own) =>
    decisionsOn(
      own.map((i) => cases[i]),
      (_, k) => Number(logOdds[own[k]] > 0),
    ),
  );
  function measure(drawn: readonly Decisions[]): number {
    const total = (count: keyof Decisions): number => sum(drawn.map((decisions) => decisions[count]));
    return merit({
      right: total("right"),
      wrong: total("wrong"),
      positives: total("positives"),
      negatives: total("negatives"),
    });
  }
  return estimate(measure(groups), bootstrapInterval(groups, measure));
}
