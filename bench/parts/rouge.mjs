import * as jsRouge from "js-rouge";
import { createScorer } from "../../dist/index.js";
import { formatTable } from "../../dist/terminal/format.js";
import { readJudgments } from "../judgments.mjs";
import { runPeer } from "../python.mjs";
import { median, timedNow } from "../support.mjs";

export const about = "ROUGE-1, 2 and Lsum, stemmed, on one thread, against other implementations";
export const needsData = true;

const METRICS = ["rouge1", "rouge2", "rougeLsum"];
/** The fast implementations get this many passes. The slow ones get one, over one pair in `SAMPLE`. */
const [PASSES, SAMPLE] = [5, 10];

export async function run({ data }) {
  const records = [...(await readJudgments(data, "realsumm")), ...(await readJudgments(data, "summeval"))];
  const pairs = records.flatMap(({ summary, references }) => references.map((reference) => ({ summary, reference })));
  const python = (request) => runPeer("quality", "rouge_speed.py", { pairs, metrics: METRICS, ...request });

  const sampled = (list) => list.filter((_, i) => i % SAMPLE === 0);
  const some = sampled(pairs);
  const results = {
    "sumscope, profile rouge-score": sumscope(pairs, "rouge-score"),
    "sumscope, profile rouge155": { seconds: sumscope(pairs, "rouge155").seconds },
    "rouge-score-rs, score_batch": python({ package: "rouge_score_rs", passes: PASSES, batch: true }),
    "rouge-score-rs, score": python({ package: "rouge_score_rs", passes: PASSES }),
    "js-rouge (no stemming)": { count: some.length, seconds: [timedNow(() => some.map(scoreWithJsRouge)).seconds] },
    "rouge-score": { count: some.length, ...python({ package: "rouge_score", passes: 1, pairs: some }) },
  };
  const original = results["rouge-score"];
  const agreeing = (f1) => sampled(f1).filter((scores, i) => `${scores}` === `${original.f1[i]}`).length;
  const rows = Object.entries(results).map(([name, { count = pairs.length, seconds, f1 }]) => [
    name,
    (count / median(seconds)).toFixed(0),
    (count / seconds[0]).toFixed(0),
    (count / median(seconds) / (some.length / original.seconds[0])).toFixed(1),
    f1?.length === pairs.length ? `${agreeing(f1)} of ${some.length}` : "",
  ]);
  console.log(`${pairs.length} pairs. Every pass starts with a new scorer.\n`);
  console.log(formatTable([["", "pairs/s", "first pass", "times rouge-score", "pairs with its exact F"], ...rows]));
}

function sumscope(pairs, profile) {
  let scored;
  const seconds = Array.from({ length: PASSES }, () => {
    const pass = timedNow(() => {
      const { score } = createScorer({ profile, metrics: METRICS, stem: true, onWarning() {} });
      return pairs.map((pair) => score(pair));
    });
    scored = pass.result;
    return pass.seconds;
  });
  return { seconds, f1: scored.map(({ scores }) => METRICS.map((metric) => scores[metric].f1)) };
}

function scoreWithJsRouge({ summary, reference }) {
  const options = { caseSensitive: false };
  const ngrams = [1, 2].map((n) => jsRouge.n(summary, reference, { ...options, n }));
  return [...ngrams, jsRouge.l(summary, reference, options)];
}
