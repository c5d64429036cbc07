import { beliefsOf, fittedRounds } from "../../dist/align/contextual/beliefs.js";
import { countLinks, measured } from "../../dist/align/measures.js";
import { sumOver } from "../../dist/align/task.js";
import { evaluateAlignment, loadEncoder, loadSummarizer } from "../../dist/index.js";
import { bootstrapInterval } from "../../dist/stats/bootstrap.js";
import { estimate } from "../../dist/stats/estimate.js";
import { BASE, percent, readHumanLinks } from "../align-models.mjs";
import { countCase, readCases } from "../contextual.mjs";
import { runPeer } from "../python.mjs";
import { cached, printTable, THREADS } from "../support.mjs";

export const about = "the method contextual against human links, beside SimAlign and the default method";
export const needsData = true;

/** With another encoder, only every BENCH_EVERY-th pair need be read. */
const [ENCODER, EVERY] = [process.env.BENCH_MODEL, Number(process.env.BENCH_EVERY ?? 1)];
const MATCHINGS = { inter: "Argmax", itermax: "Itermax", mwmf: "Match" };
const LEAST_COSINE = 0.4;

export async function run({ data }) {
  const encoder = await loadEncoder(ENCODER, { threads: THREADS });
  const rows = [];
  for (const set of ["msr-rte", "edinburgh"]) {
    const all = await readHumanLinks(data, "odd", set);
    const isTaken = (_, k) => k % EVERY === 0;
    const cases = await readCases(encoder, all.filter(isTaken));
    const peer = (await simAlign(all)).filter(isTaken);
    const others = Object.entries(MATCHINGS).map(([key, name]) => [
      `SimAlign, ${name}`,
      cases.map((each, k) => countPeer(each, peer[k][key])),
    ]);
    rows.push(...compared(`${set}, ${cases.length}`, cases, others));
    if (EVERY > 1) continue;

    for (const [method, { errorRate, differentWords }] of Object.entries(await bySummarizer(all))) {
      rows.push(["", method, percent(errorRate), percent(differentWords), ""]);
    }
  }
  await encoder.dispose();
  printTable([["Odd rows", encoder.name, "AER", "different words", "AER less contextual's"], ...rows], 2);
}

function compared(title, cases, others) {
  const ours = cases.map((each) => countCase(each, ({ evidence }) => beliefsOf(evidence, fittedRounds())));
  const baseline = cases.map((each) => countCase(each, mutualBest));
  const rateOf = (counts) =>
    sumOver(counts, ({ errorRate }) => errorRate[0]) / sumOver(counts, ({ errorRate }) => errorRate[1]);
  return [["contextual", ours], ["mutual best matches", baseline], ...others].map(([name, counts], row) => {
    const { errorRate, differentWords } = measured(counts);
    const gapOver = (some) => rateOf(some.map((k) => counts[k])) - rateOf(some.map((k) => ours[k]));
    const gap = estimate(gapOver([...cases.keys()]), bootstrapInterval([...cases.keys()], gapOver));
    return [row === 0 ? title : "", name, percent(errorRate), percent(differentWords), row === 0 ? "" : percent(gap)];
  });
}

/** The simplest use of the same vectors, with nothing fitted. */
function mutualBest({ cosines: [, grid] }) {
  return grid.map((row) =>
    row.map((cosine, i) => Number(cosine >= Math.max(LEAST_COSINE, ...row, ...grid.map((other) => other[i])))),
  );
}

function simAlign(records) {
  const pairs = records.map(({ source, reference }) => [source, reference]);
  const request = { pairs, matchings: "aim", threads: THREADS };
  return cached(["simalign", pairs], () => runPeer("simalign", "simalign_links.py", request).links);
}

/** SimAlign does not rank a word's links, so a right one is taken as its pick. */
function countPeer(each, links) {
  const rows = each.gold.possible.map((right, word) => {
    const own = links.filter(([, j]) => j === word).map(([i]) => i);
    const [pick = null, ...otherPicks] = own.sort((a, b) => right.includes(b) - right.includes(a));
    return { weights: [], pick, otherPicks };
  });
  return countLinks(each, rows, each.gold);
}

function bySummarizer(records) {
  return cached(["combined", BASE, records], async () => {
    const model = await loadSummarizer(BASE, { threads: THREADS });
    const { methods } = await evaluateAlignment(model, records, { methods: ["combined", "string-match"] });
    await model.dispose();
    return methods;
  });
}
