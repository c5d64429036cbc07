import { beliefsOf, fittedRounds } from "../../dist/align/contextual/contextual.js";
import { countLinks, measured } from "../../dist/align/measures.js";
import { loadEncoder, loadSummarizer } from "../../dist/index.js";
import { countsOf, difference } from "../align-counts.mjs";
import { BASE, percent, readHumanLinks } from "../align-models.mjs";
import { countCase, readCases } from "../contextual.mjs";
import { runPeer } from "../python.mjs";
import { cached, printTable, THREADS } from "../support.mjs";

export const about = "the method contextual against human links, beside SimAlign and the default method";
export const needsData = true;

/** Another encoder, and the thinning of the pairs. */
const [ENCODER, EVERY] = [process.env.BENCH_ENCODER, Number(process.env.BENCH_EVERY ?? 1)];
const MATCHINGS = { inter: "Argmax", itermax: "Itermax", mwmf: "Match" };
const LEAST_COSINE = 0.4;

export async function run({ data }) {
  const encoder = await loadEncoder(ENCODER, { threads: THREADS });
  const summarizer = await loadSummarizer(BASE, { threads: THREADS });
  const thinned = (items) => items.filter((_, k) => k % EVERY === 0);
  for (const set of ["msr-rte", "edinburgh"]) {
    const records = await readHumanLinks(data, "odd", set);
    const cases = await readCases(encoder, thinned(records));
    const peer = thinned(await simAlign(records));
    const ours = cases.map((each) => countCase(each, ({ evidence }) => beliefsOf(evidence, fittedRounds())));
    const methods = [
      ["contextual", ours],
      ["mutual best matches", cases.map((each) => countCase(each, mutualBest))],
      ...Object.entries(MATCHINGS).map(([key, name]) => [
        `SimAlign, ${name}`,
        cases.map((each, k) => countPeer(each, peer[k][key])),
      ]),
      ...Object.entries(await countsOf(summarizer, records, ["combined", "string-match"])).map(([name, counts]) => [
        name,
        thinned(counts),
      ]),
    ];
    const rows = methods.map(([name, counts]) => {
      const { errorRate, differentWords } = measured(counts);
      const gap = counts === ours ? "" : difference([counts, "errorRate"], [ours]);
      return [name, percent(errorRate), gap, percent(differentWords)];
    });
    console.log(`${set}, ${cases.length} odd rows, ${encoder.name}`);
    printTable([["method", "AER", "less contextual's", "different words"], ...rows]);
  }
  await Promise.all([encoder.dispose(), summarizer.dispose()]);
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
