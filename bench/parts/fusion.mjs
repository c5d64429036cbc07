import { explainRecord, prepareExplainer } from "../../dist/commands/explain/explain.js";
import { sentencesOf } from "../../dist/explain/summary.js";
import { loadSummarizer } from "../../dist/index.js";
import { readOpenings, withInterval } from "../sentences.mjs";
import { cached, printTable, THREADS } from "../support.mjs";

export const about = "CT-Hard words and fusions in summaries that copy or join sentences, by the probes' prefix";
export const needsData = true;

const MODEL = process.env.BENCH_MODEL ?? "facebook/bart-large-cnn";
const LM = process.env.BENCH_LM ?? "openai-community/gpt2";
const ARTICLES = 6;
/** Few enough for every pair to be tried. The lead is not copied, since it reads more like a summary than the rest. */
const [SENTENCES, COPIED, JOINED] = [6, [1, 2, 3], [4, 5]];
const PREFIXES = { "Whole summary": undefined, Restarted: "sentence" };
const GROUPS = { "first, copied": [0], "later, copied": [1, 2], "last, joined": [3] };

export async function run({ data }) {
  const openings = await readOpenings(data, ARTICLES, SENTENCES);
  const model = await loadSummarizer(MODEL, { threads: THREADS });
  console.log(`${MODEL} with ${LM}, ${openings.length} articles. Intervals are 95%, from resampling articles.\n`);
  const rows = [["Prefix", "Sentences", "Words", "CT-Hard", "%", "Fused", "%", "Sentences fused from the joined two"]];
  const results = new Map(Object.keys(PREFIXES).map((prefix) => [prefix, []]));
  for (const record of openings.map(recordOf)) {
    for (const [prefix, probePrefix] of Object.entries(PREFIXES)) {
      const usual = await prepareExplainer(model, { lm: LM, methods: [] });
      const explainer = { ...usual, settings: { ...usual.settings, probePrefix } };
      const key = [explainer.description.signature, prefix, record];
      results.get(prefix).push(wordsBySentence(await cached(key, () => explainRecord(explainer, record, {}))));
    }
  }
  for (const [prefix, articles] of results) {
    for (const [name, places] of Object.entries(GROUPS)) {
      const groups = articles.map((sentences) => places.map((place) => sentences[place]));
      const isJoin = ({ fusion }) => `${fusion?.sentences}` === `${JOINED}`;
      const joins = `${groups.flat().filter((words) => words.some(isJoin)).length} of ${groups.flat().length}`;
      rows.push([prefix, name, groups.flat(2).length, ...counted(groups, "hard"), ...counted(groups, "fusion"), joins]);
    }
  }
  printTable(rows, 2);
  await model.dispose();
}

function recordOf(sentences) {
  const [first, second] = JOINED.map((i) => sentences[i]);
  const lowered = second.replace(/^(The|An?|He|She|It|They|We|In|This|There|His|Her|But)\b/, (word) =>
    word.toLowerCase(),
  );
  const summary = [...COPIED.map((i) => sentences[i]), `${first.slice(0, -1)} and ${lowered}`];
  return { source: sentences.join("\n"), summary: summary.join(" ") };
}

/** The decision that begins each word. */
function wordsBySentence({ summary, decisions, words }) {
  const firsts = new Set(words.filter(({ pos }) => pos !== "PUNCT").map(({ decision }) => decision));
  const sentences = sentencesOf({ text: summary, tokens: decisions });
  if (sentences.length !== COPIED.length + 1) throw new Error(`This is not split as it was put together: ${summary}`);
  return sentences.map(({ steps }) => steps.filter((step) => firsts.has(step)).map((step) => decisions[step]));
}

function counted(groups, field) {
  const count = (sample) => sample.flat(2).filter((word) => word[field]).length;
  return [count(groups), withInterval(groups, (sample) => (100 * count(sample)) / sample.flat(2).length)];
}
