// What the parts on summaries of several sentences share.
import { sentencesToCite } from "../dist/explain/citation/cite.js";
import { plainPreset } from "../dist/explain/preset.js";
import { bootstrapInterval } from "../dist/stats/bootstrap.js";
import { sum, topIndices } from "../dist/stats/describe.js";
import { splitSentences } from "../dist/text/sentences.js";
import { readArticles } from "./support.mjs";

/** The first `length` sentences of XSum articles in which all of those are whole, and of a middling size. */
export async function readOpenings(data, usualCount, length) {
  const openingOf = ({ source }) =>
    splitSentences(source)
      .slice(0, length)
      .map(({ start, end }) => source.slice(start, end));
  const isPlain = (sentence) => /^[A-Z]\S*( \S+){7,29}\.$/.test(sentence);
  const suits = (record) => openingOf(record).filter(isPlain).length === length;
  return (await readArticles(data, "xsum", Number(process.env.BENCH_ARTICLES ?? usualCount), suits)).map(openingOf);
}

/** A source with the model's own summary of it, as citing takes them. */
export async function summarized(model, source, generation = {}) {
  const document = plainPreset(model).document(source);
  const summary = await model.generate(document.frame, { ...model.generation, ...generation });
  const written = model.tokenizer.decode(summary);
  return { model, document, summary, written, text: written.text, sentences: sentencesToCite(written) };
}

/** Returns a function from each summary sentence's scores to the fall in its log-probability without its top `count`. */
export function dropMeter({ model, document, summary, sentences }) {
  const known = new Map();
  async function logProbWithout(removed, { steps }) {
    const kept = [...document.sentences.keys()].filter((i) => !removed.includes(i));
    const query = { input: document.abridged(kept), summary, steps: [...summary.keys()] };
    if (!known.has(`${kept}`)) known.set(`${kept}`, (await model.logProbs([query]))[0]);
    return sum(steps.map((step) => known.get(`${kept}`)[step]));
  }
  return async (scores, count) => {
    const drops = [];
    for (const [i, sentence] of sentences.entries()) {
      drops.push((await logProbWithout([], sentence)) - (await logProbWithout(topIndices(scores[i], count), sentence)));
    }
    return drops;
  };
}

/** A statistic of articles, with its 95% interval from resampling them. */
export function withInterval(articles, statistic) {
  const { low, high } = bootstrapInterval(articles, statistic);
  return `${statistic(articles).toFixed(1)} [${low.toFixed(1)}, ${high.toFixed(1)}]`;
}
