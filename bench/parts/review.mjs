// BENCH_RUN names the folder of: sumscope review DATA/support/ragtruth.jsonl.gz --out FOLDER
// For a fair order, first take out of that file the sources that the checker was trained on.
import { sheetOfRun } from "../../dist/commands/review/sheet.js";
import { lengthOf } from "../../dist/coverage/coverage.js";
import { createScorer } from "../../dist/index.js";
import { standingsOf } from "../../dist/report/review/standings.js";
import { openRun } from "../../dist/runs/open-run.js";
import { meanOfSums, pooledInterval } from "../../dist/stats/bootstrap.js";
import { COEFFICIENTS } from "../../dist/stats/coefficients.js";
import { groupBy, mean, present } from "../../dist/stats/describe.js";
import { seededRandom, shuffled } from "../../dist/stats/random.js";
import { readJudgments } from "../judgments.mjs";
import { printTable } from "../support.mjs";

export const about = "review's order of RAGTruth's systems, its gate's false firings, and ROUGE against length";
export const needsData = true;

const TRIALS = [
  { systems: 2, sources: 10, trials: 2000 },
  { systems: 2, sources: Infinity, trials: 1000 },
  { systems: 6, sources: Infinity, trials: 200 },
];

export async function run({ data }) {
  await rougeAgainstLength(data);
  if (!process.env.BENCH_RUN) return console.log("The rest needs BENCH_RUN: see the first line of this part.");
  const run = openRun(process.env.BENCH_RUN);
  const sheet = await sheetOfRun(run);
  const results = [];
  for await (const { value } of run.results()) results.push(value);
  order(
    sheet,
    groupBy(results, ({ system }) => system),
  );
  falseFirings(sheet);
}

/** A measure gives a verdict only if it follows people better than a simple baseline does. */
async function rougeAgainstLength(data) {
  const scorer = createScorer({ metrics: ["rouge1"], onWarning() {} });
  const topics = [...groupBy(await readJudgments(data, "realsumm"), ({ topic }) => topic).values()];
  const [rouge, length] = [
    (record) => scorer.score(record).scores.rouge1.recall,
    ({ summary }) => lengthOf(summary),
  ].map((measure) =>
    topics.map((own) =>
      COEFFICIENTS.pearson(
        own.map(measure),
        own.map(({ human }) => Object.values(human)[0]),
      ),
    ),
  );
  const gains = present(rouge.map((r, i) => r - length[i]));
  const { low, high } = pooledInterval([gains], meanOfSums);
  const figures = [mean(present(rouge)), mean(present(length)), mean(gains), low, high].map((each) => each.toFixed(2));
  printTable(
    [
      ["REALSumm, r within an article", "ROUGE-1 recall", "Length", "Gain", "Low", "High"],
      [String(gains.length), ...figures],
    ],
    1,
  );
}

function order(sheet, bySystem) {
  const { systems } = standingsOf(sheet, 0);
  const faithful = systems.map(({ system }) => mean(bySystem.get(system).map(({ human }) => human.faithful)));
  const columns = [faithful, ...["support", "length"].map((name) => systems.map(({ means }) => means[name]))];
  printTable(
    [
      ["System", "Faithful, by people", "Support", "Words"],
      ...systems.map(({ system }, i) => [system, ...columns.map((column) => column[i].toFixed(3))]),
      ["Spearman", ...columns.map((column) => COEFFICIENTS.spearman(faithful, column).toFixed(2))],
    ],
    1,
  );
}

/** Each trial draws some systems and sources, and deals each source's summaries out among those systems at random. */
function falseFirings(sheet) {
  const random = seededRandom(0);
  const bySource = [...groupBy(sheet.rows, ({ source }) => source).values()];
  const rows = TRIALS.map(({ systems, sources: most, trials }) => {
    const sources = Math.min(most, bySource.length);
    const fired = Array.from({ length: trials }, () => {
      const drawn = shuffled([...sheet.systems.keys()], random).slice(0, systems);
      const dealt = shuffled(bySource, random)
        .slice(0, sources)
        .flatMap((own, source) =>
          shuffled(
            own.filter(({ system }) => drawn.includes(system)),
            random,
          ).map(({ figures }, system) => ({ system, source, figures })),
        );
      const trial = { systems: drawn.map(String), sources: sheet.sources.slice(0, sources), rows: dealt };
      return Number(
        standingsOf(trial, 0).comparisons.some(({ verdict }) => verdict === "worse" || verdict === "too-few"),
      );
    });
    return [systems, sources, trials, `${(100 * mean(fired)).toFixed(1)}%`].map(String);
  });
  printTable([["Systems", "Sources", "Trials", "Gate fires"], ...rows], 0);
}
