import { heldOutRisks, OVERLAP_ALONE, trainRisk } from "../../dist/grounding/training.js";
import { bootstrapInterval } from "../../dist/stats/bootstrap.js";
import { COEFFICIENTS } from "../../dist/stats/coefficients.js";
import { groupBy, mean, sum } from "../../dist/stats/describe.js";
import { estimate } from "../../dist/stats/estimate.js";
import { areaUnderCurve } from "../../dist/stats/roc.js";
import { formatEstimate } from "../../dist/terminal/format.js";
import { entailmentDoubts, MNLI } from "../entailment.mjs";
import { BART, hallucinations, T5 } from "../findings.mjs";
import { chosenModels, printTable } from "../support.mjs";

export const about = "how well ground finds XSum's hallucinated words, with whole articles held out";
export const needsData = true;

const MEASURES = {
  overlap: ["absent", "absentNominal", "absentRare", "inClosest", "repeated"],
  wording: ["stopWord", "number", "position", "length"],
  ablation: ["surprise", "surpriseWithoutSource", "probability", "gain", "distance", "entropy"],
  probes: ["surpriseInProbe"],
  alignment: ["aligned", "similarity", "attention"],
};
const GROUPS = Object.keys(MEASURES);
const groupOf = (feature) => GROUPS.find((group) => MEASURES[group].includes(feature.split(".")[0]));
/** The features were chosen on this many articles, the first half. */
const SEEN = 150;

const area = (...parameters) => formatEstimate(areaUnderCurve(...parameters), 3);

export async function run({ data }) {
  const fits = new Map();
  for (const name of chosenModels([T5, BART])) {
    const { records, summaries, names } = await hallucinations(data, name);
    const words = summaries.flatMap((own, i) => own.map((word) => ({ ...word, record: records[i] })));
    const risks = heldOutRisks(words, names);
    for (const [i, word] of words.entries()) word.risk = risks[i];
    fits.set(name, { words, names });
    console.log(`${name}: ${words.length} words\n`);
    printGroups(words, names);
    printParts(words);
  }
  if (fits.size === 2) printTransfer(fits.get(T5), fits.get(BART));
  printEntailment(fits, await entailmentDoubts(data));
}

const risksOf = (words) => words.map(({ risk }) => risk);

function printGroups(words, names) {
  const using = (groups) =>
    heldOutRisks(
      words,
      names.filter((name) => groups.includes(groupOf(name))),
    );
  const rows = [
    [
      "the word is absent",
      area(
        words,
        words.map(({ features }) => features.absent),
      ),
      "",
      "",
    ],
    ["the same, smoothed", area(words, heldOutRisks(words, OVERLAP_ALONE)), "", ""],
  ];
  let before;
  for (const [i, group] of GROUPS.entries()) {
    const scores = using(GROUPS.slice(0, i + 1));
    const without = using(GROUPS.filter((other) => other !== group));
    rows.push([
      `+ ${group}`,
      area(words, scores),
      before ? area(words, scores, before) : "",
      area(words, risksOf(words), without),
    ]);
    before = scores;
  }
  printTable([["features", "area", "gain over the row above", "loss if left out of all"], ...rows], 1);
}

function printParts(words) {
  const parts = [
    ["articles unseen while choosing features", words.filter(({ group }) => group >= SEEN)],
    ...groupBy(words, ({ record }) => record.system),
  ];
  console.log();
  printTable([["words of", "area"], ...parts.map(([name, own]) => [name, area(own, risksOf(own))])], 1);

  const bands = [0, 0.2, 0.4, 0.6, 0.8].map((least) => {
    const own = words.filter(({ risk }) => risk >= least && risk < least + 0.2);
    return [
      `${least} to ${(least + 0.2).toFixed(1)}`,
      own.length,
      mean(own.map(({ positive }) => +positive)).toFixed(2),
    ];
  });
  console.log();
  printTable([["risk", "words", "share unsupported"], ...bands], 1);
  console.log();
}

/** What it costs to use another model's coefficients. They are fitted to one half, and tested on the other. */
function printTransfer(t5, bart) {
  const tested = bart.words.filter(({ group }) => group >= SEEN);
  for (const [label, { words, names }] of Object.entries({ "BART's own": bart, "T5's": t5 })) {
    const { weights } = trainRisk(
      words.filter(({ group }) => group < SEEN),
      names,
    );
    const scores = tested.map(({ features }) => sum(names.map((name) => weights[name] * features[name])));
    console.log(`${label} coefficients on BART's features: ${area(tested, scores)}`);
  }
  console.log();
}

function printEntailment(fits, doubts) {
  const row = (name, words, scoreOf) => {
    const sample = words.filter(({ record }) => doubts.has(record.id));
    const summaries = [...groupBy(sample, ({ record }) => record).values()].map((own) => [
      mean(own.map(scoreOf)),
      mean(own.map(({ positive }) => +positive)),
    ]);
    const spearman = (some) => COEFFICIENTS.spearman(...[0, 1].map((side) => some.map((pair) => pair[side])));
    const agreement = estimate(spearman(summaries), bootstrapInterval(summaries, spearman));
    return [name, area(sample, sample.map(scoreOf)), formatEstimate(agreement, 2)];
  };
  const [{ words }] = fits.values();
  printTable(
    [
      [`${doubts.size} summaries`, "area over words", "Spearman with the share unsupported"],
      row(MNLI, words, ({ record }) => doubts.get(record.id)),
      ...[...fits].map(([name, fit]) => row(name, fit.words, ({ risk }) => risk)),
    ],
    1,
  );
}
