import { figuresOf, greatestDoubt, meritOf } from "../../dist/grounding/by-checker/held-out.js";
import { f1, labelledClaims } from "../../dist/grounding/by-checker/training.js";
import { bootstrapInterval } from "../../dist/stats/bootstrap.js";
import { groupBy, mean } from "../../dist/stats/describe.js";
import { estimate } from "../../dist/stats/estimate.js";
import { areaUnderCurve } from "../../dist/stats/roc.js";
import { formatEstimate } from "../../dist/terminal/format.js";
import { CHECKERS, FITTED, fitterFor, judged } from "../checker-fit.mjs";
import { FOLDS, readSets, SETS } from "../claims.mjs";
import { printTable } from "../support.mjs";

export const about =
  "how well ground's checker finds unsupported summaries, claims and words, with whole sources held out";
export const needsData = true;

const shown = (figure) => formatEstimate(figure, 3);
const overlaps = (a, b) => a.start < b.end && b.start < a.end;
const doubtOf = ({ read }) => greatestDoubt({ claims: labelledClaims(read) });

/** The mean of some rows' values, with an interval from resampling sources. */
function share(rows, valuesOf) {
  const groups = Array.from(groupBy(rows, ({ group }) => group).values(), (own) => own.flatMap(valuesOf).map(Number));
  const measure = (drawn) => mean(drawn.flat());
  return `${shown(estimate(measure(groups), bootstrapInterval(groups, measure)))} of ${groups.flat().length}`;
}

/** BENCH_MODEL names one of `CHECKERS`, and BENCH_SETS the sets to measure on besides those that are fitted to. */
export async function run({ data }) {
  const checker = CHECKERS[process.env.BENCH_MODEL ?? "checker-1"];
  const names =
    process.env.BENCH_SETS?.split(",") ?? Object.keys(SETS).filter((name) => SETS[name].taught?.length !== 5);
  const { sets, model } = await readSets(data, new Set([...FITTED, ...names]), checker);
  const fit = fitterFor(
    FITTED.map((name) => sets[name]),
    model,
  );
  const byFold = Array.from({ length: FOLDS }, (_, fold) => fit(checker, fold));
  const shipped = Array(FOLDS).fill(fit(checker));
  const all = Object.entries(sets).map(([name, rows]) => [
    name,
    judged(rows, FITTED.includes(name) ? byFold : shipped),
  ]);
  const domains = groupBy(new Map(all).get("summedits") ?? [], ({ record }) => `summedits, ${record.domain}`);
  printSummaries([...all, ...domains]);
  console.log();
  const details = { ragtruth: ragtruthRows, bump: pairRows, xsum: wordRows, defacto: evidenceRows };
  printTable(
    all.flatMap(([name, rows]) =>
      name.startsWith("workplace") ? workplaceRows(rows, name) : (details[name]?.(rows) ?? []),
    ),
    2,
  );
}

function printSummaries(sets) {
  const rows = sets.map(([name, own]) => {
    const [fitted, alone] = [own.map(({ result }) => result.risk - 0.5), own.map(doubtOf)].map((scores) =>
      figuresOf(own, scores),
    );
    const fails = (positive) =>
      mean(own.filter((row) => row.positive === positive).map(({ result }) => Number(result.risk > 0.5))).toFixed(2);
    return [
      name,
      own.length,
      shown(fitted.area),
      shown(fitted.balancedAccuracy),
      fails(false),
      fails(true),
      alone.area.value?.toFixed(3),
      alone.balancedAccuracy.value?.toFixed(3),
    ];
  });
  printTable([
    ["", "summaries", "area", "balanced accuracy", "faithful fail", "others fail", "alone: area", "balanced accuracy"],
    ...rows,
  ]);
}

function ragtruthRows(rows) {
  /** Every character counts, and the space between two flagged words is flagged. */
  function spanF1(flaggedIn) {
    const cases = rows.flatMap((row) => {
      const { record, group } = row;
      const flagged = flaggedIn(row);
      const isIn = (spans, i) => spans.some(({ start, end }) => start <= i && i < end);
      return Array.from(record.summary, (_, i) => ({
        group,
        positive: isIn(record.unsupported, i),
        flagged: isIn(flagged, i),
      }));
    });
    return shown(
      meritOf(
        cases,
        cases.map(({ flagged }) => flagged - 0.5),
        f1,
      ),
    );
  }
  const flaggedWords = ({ result: { words } }) =>
    words.flatMap(({ start, end, risk }, i) =>
      risk > 0.5 ? { start, end: words[i + 1]?.risk > 0.5 ? words[i + 1].start : end } : [],
    );
  const doubtedClaims = ({ read }) =>
    read.claims.filter((claim) => doubtOf({ read: { claims: [claim] } }) > 0).map(({ statement }) => statement);
  const faithful = rows.filter(({ positive }) => !positive);
  const ofLength = (least, most) =>
    faithful.filter(({ result: { claims } }) => claims.length >= least && claims.length <= most);
  const fails = ({ result }) => [result.risk > 0.5];
  const verdictsOn =
    (type) =>
    ({ record, result }) =>
      result.claims
        .filter(
          (claim) =>
            claim.risk > 0.5 && record.unsupported.some((span) => overlaps(span, claim) && span.type.includes(type)),
        )
        .map(({ verdict }) => verdict === "contradicted");
  const marked =
    (holds) =>
    ({ record, result }) =>
      result.claims
        .filter(({ risk }) => holds(risk))
        .map((claim) => record.unsupported.some((span) => overlaps(span, claim)));
  const areAbove = (limit, claims) => claims.map(({ risk }) => risk > limit);
  const wrongIn = ({ record, result }) =>
    result.claims.filter((claim) => record.unsupported.some((span) => overlaps(span, claim)));
  return [
    ["ragtruth: span F1", spanF1(flaggedWords)],
    ["  of the claims that entailment alone doubts", spanF1(doubtedClaims)],
    ["  faithful summaries that fail: up to 4 claims", share(ofLength(1, 4), fails)],
    ["  5 to 7 claims", share(ofLength(5, 7), fails)],
    ["  8 or more", share(ofLength(8, Infinity), fails)],
    [
      "  claims that people marked: risk up to 0.5",
      share(
        rows,
        marked((risk) => risk <= 0.5),
      ),
    ],
    [
      "  0.5 to 0.8",
      share(
        rows,
        marked((risk) => risk > 0.5 && risk <= 0.8),
      ),
    ],
    [
      "  above 0.8",
      share(
        rows,
        marked((risk) => risk > 0.8),
      ),
    ],
    ["  failed claims called contradicted: of conflicts", share(rows, verdictsOn("Conflict"))],
    ["  of baseless ones", share(rows, verdictsOn("Baseless"))],
    ...[0.15, 0.2, 0.25, 0.3, 0.5].flatMap((above) => [
      [`  claims that --judge-above ${above} sends`, share(rows, ({ result }) => areAbove(above, result.claims))],
      ["  of the marked ones", share(rows, (row) => areAbove(above, wrongIn(row)))],
    ]),
  ];
}

function pairRows(rows) {
  const pairs = Array.from(groupBy(rows, ({ record }) => record.pair).values(), (pair) => ({
    group: pair[0].group,
    pair: pair.toSorted((a, b) => a.positive - b.positive),
  }));
  const inOrder = (score) => share(pairs, ({ pair: [reference, edited] }) => [score(edited) > score(reference)]);
  return [
    ["bump: pairs in the right order", inOrder(({ result }) => result.risk)],
    ["  by entailment alone", inOrder(doubtOf)],
    ["  by their claims' mean risk", inOrder(({ result }) => mean(result.claims.map(({ risk }) => risk)))],
    ["  pairs that are level", share(pairs, ({ pair: [a, b] }) => [a.result.risk === b.result.risk])],
  ];
}

function wordRows(rows) {
  const cases = rows.flatMap(({ marks, group }) => marks.map((positive) => ({ positive, group })));
  const area = (risksOf) => shown(areaUnderCurve(cases, rows.flatMap(risksOf)));
  return [
    ["xsum: area over words", area(({ result }) => result.words.map(({ risk }) => risk))],
    ["  by entailment alone", area((row) => row.marks.map(() => doubtOf(row)))],
  ];
}

function evidenceRows(rows) {
  const withEvidence = rows.filter(({ record }) => record.evidence?.length > 0);
  const hits = (spansOf) =>
    share(withEvidence, (row) => spansOf(row).map((span) => row.record.evidence.some((own) => overlaps(own, span))));
  const evidenceOf = ({ result }) => result.claims.flatMap(({ evidence }) => evidence);
  return [
    ["defacto: sentences of evidence that people chose too", hits(evidenceOf)],
    ["  as many of the first sentences", hits((row) => row.source.sentences.slice(0, evidenceOf(row).length))],
    [
      "  summaries with one such sentence",
      share(withEvidence, (row) => [
        evidenceOf(row).some((span) => row.record.evidence.some((own) => overlaps(own, span))),
      ]),
    ],
  ];
}

function workplaceRows(rows, name) {
  const faithful = (systems) => rows.filter(({ record, positive }) => !positive && systems.includes(record.system));
  const supported = (...systems) =>
    share(faithful(systems), ({ result }) => result.claims.map(({ risk }) => risk <= 0.5));
  const failing = (...systems) => share(faithful(systems), ({ result }) => [result.risk > 0.5]);
  const found = (field) =>
    share(rows, ({ record, result }) =>
      record.unsupported.map((error) => result[field].some((each) => each.risk > 0.5 && overlaps(each, error))),
    );
  return [
    [`${name}: errors whose claim fails`, found("claims")],
    ["  errors with a flagged word", found("words")],
    ["  copied claims supported", supported("close", "copy")],
    ["  paraphrased claims supported", supported("paraphrase")],
    ["  faithful copies that fail", failing("close", "copy")],
    ["  faithful paraphrases that fail", failing("paraphrase")],
  ];
}
