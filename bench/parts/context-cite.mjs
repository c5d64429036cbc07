import { explain, loadSummarizer } from "../../dist/index.js";
import { mean, sum } from "../../dist/stats/describe.js";
import { runPeer } from "../python.mjs";
import { dropMeter, readOpenings, summarized } from "../sentences.mjs";
import { ggufOf, printTable, THREADS } from "../support.mjs";

export const about = "citations beside the ContextCite package, on the same model, text, threads and ablations";
export const needsData = true;

const MODEL = process.env.BENCH_MODEL ?? "HuggingFaceTB/SmolLM2-135M-Instruct";
const [ARTICLES, SENTENCES, SUMMARY_TOKENS, ABLATIONS] = [2, 10, 60, 64];
/** Of the largest score. */
const TOLERANCE = 0.01;
/** The modes cannot be left out, and are timed too. The model is its own language model. */
const OPTIONS = { probe: false, methods: [], citeAblations: ABLATIONS };
const WARM_UP = { source: "Warm.", summary: "Up." };

export async function run({ data }) {
  const model = await loadSummarizer(MODEL, { threads: THREADS });
  const openings = await readOpenings(data, ARTICLES, SENTENCES);
  await timedCitations(model, WARM_UP);
  const [articles, ours, meters] = [[], [], []];
  for (const parts of openings) {
    const source = parts.join("\n");
    const subject = await summarized(model, source, { maxLength: SUMMARY_TOKENS });
    articles.push({ parts, summary: subject.text, spans: subject.sentences.map(({ start, end }) => [start, end]) });
    meters.push(dropMeter(subject));
    ours.push(await timedCitations(model, { source, summary: subject.text }));
  }
  const runs = { Sumscope: ours };
  if (process.env.BENCH_GGUF) {
    const quantized = await loadSummarizer(ggufOf(MODEL, "Q4_0"), { threads: THREADS });
    await timedCitations(quantized, WARM_UP);
    runs["Its Q4_0 file"] = [];
    for (const { parts, summary } of articles) {
      runs["Its Q4_0 file"].push(await timedCitations(quantized, { source: parts.join("\n"), summary }));
    }
    await quantized.dispose();
  }
  const request = { model: MODEL, prompt: model.prompt, articles, ablations: ABLATIONS, threads: THREADS };
  const theirs = runPeer("context-cite", "context_cite_scores.py", request);

  const total = (results, field) => sum(results.map((result) => result[field]));
  const rows = [["", "Seconds", "CPU seconds", "Speed", "By CPU time", "Top-3 drop"]];
  for (const [name, results] of Object.entries({ ...runs, ContextCite: theirs })) {
    const drops = [];
    for (const [i, { scores }] of results.entries()) drops.push(...(await meters[i](scores, 3)));
    const times = ["seconds", "cpu"].map((field) => total(results, field).toFixed(1));
    const ratios = ["seconds", "cpu"].map((field) => (total(theirs, field) / total(results, field)).toFixed(2));
    rows.push([name, ...times, ...ratios, mean(drops).toFixed(2)]);
  }
  await model.dispose();
  printTable(rows);

  const [a, b] = [ours, theirs].map((results) => results.flatMap(({ scores }) => scores.flat()));
  const difference = Math.max(...b.map((score, i) => Math.abs(a[i] - score))) / Math.max(...b.map(Math.abs));
  console.log(`\n${b.length / SENTENCES} sentences of ${articles.length} summaries. The target is 1.2, or 3 for Q4_0.`);
  console.log(`The scores differ by at most ${difference.toExponential(0)} of the largest.`);
  if (!(difference <= TOLERANCE)) process.exitCode = 1;
}

async function timedCitations(model, record) {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  const { citations } = await explain(model, record, { ...OPTIONS, lm: model.name });
  const { user, system } = process.cpuUsage(usage);
  const scores = citations.map((citation) => citation.scores);
  return { seconds: (performance.now() - start) / 1000, cpu: (user + system) / 1e6, scores };
}
