// How the ready coefficients of a checker are fitted, for bench/make-checker-coefficients.mjs and for measuring them.
import { DEFAULT_CHECKER } from "../dist/entailment/checker.js";
import { judgeSummary } from "../dist/grounding/by-checker/check.js";
import { fitHeads, labelledClaims } from "../dist/grounding/by-checker/training.js";
import { groupBy } from "../dist/stats/describe.js";
import { fitProbe } from "./probe.mjs";

/** The first sets the thresholds. The other sets are never fitted to. */
export const FITTED = ["ragtruth", "bump", "defacto"];
/** DeFacto has far more marked words than the others, and BUMP few. */
const PROBE_WEIGHTS = [1, 2, 0.6];

const names = (text) => text.split(/\s+/);

export const FEATURES = {
  own: {
    claims: names(`narrowDoubt.own lastDoubt.own clauseDoubt.max probe.max probe.peak newFigure.max newName.max
      rivalled.max absent.mean loose.mean`),
    words:
      names(`probe.own probe.nearby probe.mean lastDoubt.own clauseDoubt.own distance.own distance.nearby content.own
      absent.own absent.nearby absent.mean newFigure.own newName.own rivalled.own loose.own loose.nearby looseName.own
      continues.own continues.nearby place.own repeated.own`),
  },
  // Nothing here depends on a model's states, or much on English.
  any: {
    claims: names("narrowDoubt.own lastDoubt.own clauseDoubt.max newFigure.max newName.max rivalled.max"),
    words:
      names(`narrowDoubt.own lastDoubt.own clauseDoubt.own absent.own absent.nearby newFigure.own newName.own rivalled.own
      loose.own loose.nearby looseName.own continues.own continues.nearby`),
  },
};

const partsOf = ({ read }) => read.claims.flatMap(({ parts }) => parts);

/**
 * The rows with only the claims whose labels can be trusted. BUMP's references often say more than their articles, so of
 * a pair only the edited claim and its twin are kept, and only if the source has the twin's figures and names.
 */
function trusted(rows) {
  if (!rows[0].record.pair) return rows.filter(({ marks }) => marks);
  const textOf = ({ statement }) => statement.hypothesis.text;
  const isNew = ({ isName, isFigure, same, inPassage }) => (isName || isFigure) && !same && !inPassage;
  return [...groupBy(rows, ({ record }) => record.pair).values()].flatMap((pair) => {
    const edited = pair.map((row, i) => {
      const other = new Set(pair[1 - i].read.claims.map(textOf));
      return { ...row, read: { claims: row.read.claims.filter((claim) => !other.has(textOf(claim))) } };
    });
    const reference = partsOf(edited.find(({ positive }) => !positive));
    const isSound = !reference.some(({ words }) => words.some(({ terms }) => terms.some(isNew)));
    return isSound ? edited.filter(({ read }) => read.claims.length > 0) : [];
  });
}

/** `sets` are the rows of `FITTED`. Returns a function that fits some features, to all folds or to all but one. */
export function fitterFor(sets) {
  const kept = sets.map(trusted);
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

  return (features, ...heldOut) => {
    const probe = features.claims.includes("probe.max") ? probeWithout(heldOut) : undefined;
    function labelled({ group, positive, read, marks, fold }, set) {
      // The heads would overrate a probe that had seen their rows, so each row is scored by one that has not.
      const unseen = probe && probeWithout([...heldOut, fold]);
      // DeFacto's corrections reword sound text too, so the heads learn only from its verdicts.
      const claims = labelledClaims(read, FITTED[set] === "defacto" ? undefined : marks, unseen?.weights);
      for (const { measures } of probe ? claims : [])
        measures.probe = measures.probe.map((score) => score - unseen.centre + probe.centre);
      return { set, group, positive, claims };
    }
    const summaries = without(heldOut).flatMap((rows, set) => rows.map((row) => labelled(row, set)));
    const marks = summaries.flatMap(({ claims }) => claims.flatMap((claim) => claim.marks ?? []));
    const zeros = (names) => ({ intercept: 0, weights: Object.fromEntries(names.map((name) => [name, 0])) });
    const prior = {
      ...zeros(features.words),
      claims: zeros(features.claims),
      summaries: { usualClaims: 3, lengthPower: 0.5 },
    };
    return {
      format: "sumscope-risk",
      formatVersion: 2,
      model: { name: DEFAULT_CHECKER, revision: sets[0][0].revision, prompt: "" },
      ...fitHeads(summaries, prior),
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
