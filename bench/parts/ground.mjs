import { formatEstimate } from "../../dist/cli/figures.js";
import { heldOutRisks, OVERLAP_ALONE, trainRisk } from "../../dist/grounding/training.js";
import { groupOf } from "../../dist/grounding/word-features.js";
import { bootstrapInterval } from "../../dist/stats/bootstrap.js";
import { COEFFICIENTS } from "../../dist/stats/coefficients.js";
import { groupBy, mean, sum } from "../../dist/stats/describe.js";
import { estimate } from "../../dist/stats/estimate.js";
import { areaUnderCurve } from "../../dist/stats/roc.js";
import { entailmentDoubts, MNLI } from "../entailment.mjs";
import { BART, hallucinations, T5, XSUM_ARTICLES } from "../findings.mjs";
import { chosenModels, printTable } from "../support.mjs";

export const about = "how well ground finds XSum's hallucinated words, with whole articles held out";
export const needsData = true;

const GROUPS = ["overlap", "wording", "ablation", "probes", "alignment"];

const area = (...parameters) => formatEstimate(areaUnderCurve(...parameters), 3);

export async function run({ data }) {
  const fits = new Map();
  for (const name of chosenModels([T5, BART])) {
    const { records, summaries, names } = await hallucinations(data, name);
    const words = summaries.flatMap((own, i) =>
      own.map((word) => ({ ...word, record: records[i], article: XSUM_ARTICLES[name][0] + word.group })),
    );
    const risks = heldOutRisks(words, names);
    for (const [i, word] of words.entries()) word.risk = risks[i];
    fits.set(name, { words, names });
    console.log(`${name}: articles ${XSUM_ARTICLES[name].join(" to ")}, ${words.length} words\n`);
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
    ["articles unseen while choosing features", words.filter(({ article }) => article >= 150)],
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

/** T5's coefficients are fitted here to the articles that BART did not read. */
function printTransfer(t5, bart) {
  const isShared = ({ article }) => article >= XSUM_ARTICLES[BART][0];
  const { weights } = trainRisk(
    t5.words.filter((word) => !isShared(word)),
    t5.names,
  );
  const scores = bart.words.map(({ features }) => sum(t5.names.map((name) => weights[name] * features[name])));
  const shared = t5.words.filter(isShared);
  console.log(`T5 on BART's articles: ${area(shared, risksOf(shared))}`);
  console.log(`T5's coefficients on BART's features: ${area(bart.words, scores)}\n`);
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
