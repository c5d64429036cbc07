import { createCorpus, createScorer } from "../../dist/index.js";
import { readJudgments } from "../judgments.mjs";
import { runPeer } from "../python.mjs";
import { printTable, timedNow } from "../support.mjs";

export const about = "BLEU and chrF on SummEval with all 11 references, on one thread, against sacreBLEU";
export const needsData = true;

export async function run({ data }) {
  const records = (await readJudgments(data, "summeval")).map(({ system, summary, references }) => ({
    system,
    summary,
    references,
  }));
  const rows = ["bleu", "chrf"].map((metric) => {
    const { result: scored, seconds } = timedNow(() => {
      const { score } = createScorer({ profile: "rouge155", metrics: [metric], onWarning() {} });
      return records.map((record) => score(record));
    });
    const corpus = createCorpus({ resamples: 1 });
    for (const record of scored) corpus.add(record);

    const peer = runPeer("sacrebleu", "sacrebleu_speed.py", { metric, records });
    const gaps = [
      scored.map(({ scores }, i) => scores[metric].value - peer.summaries[i]),
      corpus.report().systems.map(({ system, means }) => means[`scores.${metric}.value`].value - peer.systems[system]),
    ];
    return [
      metric,
      ...gaps.map((each) => Math.max(...each.map(Math.abs)).toExponential(0)),
      ...[seconds, peer.seconds].map((each) => (records.length / each).toFixed(0)),
      (peer.seconds / seconds).toFixed(1),
    ];
  });
  printTable([["", "largest gap, records", "systems", "records/s", "sacreBLEU", "times as fast"], ...rows]);
}
