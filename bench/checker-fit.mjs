// How the ready coefficients of a checker are fitted, for bench/make-checker-coefficients.mjs and for measuring them.
import { DEFAULT_CHECKER } from "../dist/entailment/checker.js";
import { judgeSummary } from "../dist/grounding/by-checker/check.js";
import { fitHeads, labelledClaims } from "../dist/grounding/by-checker/training.js";
import { partsOf, trusted } from "./claims.mjs";
import { fitProbe } from "./probe.mjs";

/** The first sets the thresholds. The other sets are never fitted to. */
export const FITTED = ["ragtruth", "bump", "workplace-dev", "defacto"];
/** DeFacto has far more marked words than the others, and BUMP few. */
const PROBE_WEIGHTS = [1, 2, 2, 0.6];

/** Strong enough that the doubt and the probe, which mostly agree, share their weight. */
const PENALTIES = { claims: 100, words: 100 };

const names = (text) => text.split(/\s+/);

/** A claim's head sees names and figures, but not whether its other words were copied: that would tax a paraphrase. */
const FEATURES = {
  own: {
    claims: names("lastDoubt.own probe.max newFigure.max newName.max"),
    words: names(`probe.own probe.nearby probe.mean lastDoubt.own distance.own distance.nearby content.own absent.own
      absent.nearby absent.mean newFigure.own newName.own rivalled.own loose.own loose.nearby looseName.own
      continues.own continues.nearby place.own repeated.own`),
  },
  // Nothing here depends on a model's states, or much on English.
  any: {
    claims: names("lastDoubt.own newFigure.max newName.max rivalled.max"),
    words: names(`lastDoubt.own absent.own absent.nearby newFigure.own newName.own rivalled.own loose.own loose.nearby
      looseName.own continues.own continues.nearby`),
  },
};

/** The adapter was taught to mark wrong tokens, and its marks grade an error better than its doubt, which saturates. */
const BY_TOKENS = { ...FEATURES.own, claims: names("probe.max newFigure.max newName.max") };

const stepwise = ({ claims, words }) => ({
  claims: [...claims, "narrowDoubt.own", "clauseDoubt.max"],
  words: [...words, "clauseDoubt.own"],
});

const SMALL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli";

/** By the name of their file in assets/risk. */
export const CHECKERS = {
  // RAGTruth's balanced accuracy is level over a range of thresholds. `strictness` moves within it, to where the workplace
  // texts' errors are missed as often as their paraphrases fail. The adapter learned from few neutral claims.
  "checker-1": { model: DEFAULT_CHECKER, features: BY_TOKENS, strictness: 0.15, contradictedAbove: 0.86 },
  "deberta-v3-base": { model: SMALL, features: stepwise(FEATURES.own), bySteps: true },
  "nli-deberta-v3-base": {
    model: "cross-encoder/nli-deberta-v3-base",
    features: stepwise(FEATURES.own),
    bySteps: true,
  },
  "any-checker": { model: SMALL, features: stepwise(FEATURES.any), bySteps: true },
};

/** `sets` are the rows of `FITTED`. Returns a function that fits one of `CHECKERS`, to all folds or to all but one. */
export function fitterFor(sets, model) {
  const kept = sets.map((rows) => trusted(rows).filter(({ marks }) => marks));
  const without = (folds) => kept.map((rows) => rows.filter(({ fold }) => !folds.includes(fold)));
  const wordsOf = (row) =>
    partsOf(row).flatMap(({ words }) =>
      words.flatMap(({ state, index }) => (state ? { state, positive: row.marks[index] } : [])),
    );
  const probes = new Map();
  function probeWithout(folds) {
    const key = folds.toSorted().join();
    if (!probes.has(key))
      probes.set(
        key,
        fitProbe(
          without(folds).map((rows) => rows.flatMap(wordsOf)),
          PROBE_WEIGHTS,
        ),
      );
    return probes.get(key);
  }

  return ({ features, strictness = 0, contradictedAbove }, ...heldOut) => {
    const probe = features.claims.includes("probe.max") ? probeWithout(heldOut) : undefined;
    function labelled({ group, positive, read, marks, fold }, set) {
      // The heads would overrate a probe that had seen their rows, so each row is scored by one that has not.
      const unseen = probe && probeWithout([...heldOut, fold]);
      // DeFacto's corrections reword sound text too, so the heads learn only from its verdicts.
      const claims = labelledClaims(read, FITTED[set] === "defacto" ? undefined : marks, unseen?.weights);
      for (const { measures } of probe ? claims : [])
        measures.probe = measures.probe.map((score) => score - unseen.centre + probe.centre);
      // The workplace claims were written to have right figures that the source lacks, far more often than summaries do.
      for (const { measures } of FITTED[set] === "workplace-dev" ? claims : []) measures.newFigure.fill(0);
      return { set, group, positive, claims };
    }
    const summaries = without(heldOut).flatMap((rows, set) => rows.map((row) => labelled(row, set)));
    const marks = summaries.flatMap(({ claims }) => claims.flatMap((claim) => claim.marks ?? []));
    const zeros = (names) => ({ intercept: 0, weights: Object.fromEntries(names.map((name) => [name, 0])) });
    const prior = {
      ...zeros(features.words),
      claims: zeros(features.claims),
    };
    const heads = fitHeads(summaries, prior, PENALTIES);
    heads.claims.intercept += strictness;
    return {
      format: "sumscope-risk",
      formatVersion: 3,
      model,
      ...heads,
      contradictedAbove,
      trainedOn: {
        sources: new Set(summaries.map(({ set, group }) => `${set} ${group}`)).size,
        summaries: summaries.length,
        words: marks.length,
        unsupported: marks.filter(Boolean).length,
      },
      probe: probe && Array.from(probe.weights, (weight) => Number(weight.toPrecision(5))),
    };
  };
}

/** Each row with what `ground` makes of it under the coefficients of its fold. */
export const judged = (rows, byFold) =>
  rows.map((row) => ({ ...row, result: judgeSummary(row.source, row.read, byFold[row.fold]) }));
