import { loadSummarizer } from "../../dist/models/load.js";
import { runPeer } from "../python.mjs";
import { cached, chosenModels, printTable, readArticles, THREADS } from "../support.mjs";

export const about = "tokens, beam search and log-probabilities beside Transformers', on real models and articles";
export const needsData = true;

const MODELS = [
  "google-t5/t5-small",
  "google/flan-t5-small",
  "facebook/bart-large-cnn",
  "HuggingFaceTB/SmolLM2-135M-Instruct",
];
const TOLERANCE = 1e-3;

export async function run({ data }) {
  const articles = [...(await readArticles(data, "xsum", 5)), ...(await readArticles(data, "cnndm", 5))];
  const sources = articles.map(({ source }) => source);
  const rows = [["Model", "Same input ids", "Same summary", "Log-probabilities", "Largest difference"]];
  for (const name of chosenModels(MODELS)) {
    const model = await loadSummarizer(name, { threads: THREADS });
    const request = { model: name, sources, maxTokens: model.maxSourceTokens, top: 20 };
    const expected = await cached([model.revision, request], () =>
      runPeer("transformers", "agreement.py", { ...request, threads: THREADS }),
    );
    const results = [];
    for (const [i, source] of sources.entries())
      results.push(await compare(model, source, expected[i], articles[i].id));
    await model.dispose();

    const share = (key) => `${results.filter((result) => result[key]).length} of ${results.length}`;
    const gaps = results.flatMap((result) => result.gaps);
    const largest = gaps.reduce((a, b) => Math.max(a, b));
    rows.push([name, share("sameIds"), share("sameSummary"), gaps.length, largest.toExponential(1)]);
    if (!(largest <= TOLERANCE && results.every((each) => each.sameIds && each.sameSummary))) process.exitCode = 1;
  }
  printTable(rows);
}

/** Log-probabilities are compared along Transformers' summary: its own token's, and the likeliest tokens'. */
async function compare(model, source, expected, id) {
  const input = model.frame(source);
  const summary = await model.generate(input, model.generation);
  const queryOf = (tokens) => ({ input, summary: tokens, steps: [...tokens.keys()] });
  const gaps = [];
  await model.distributions([queryOf(expected.summary)], (logProbs, _, step) => {
    gaps.push(Math.abs(logProbs[expected.summary[step]] - expected.logProbs[step]));
    expected.topTokens[step].forEach((token, i) => {
      gaps.push(Math.abs(logProbs[token] - expected.topLogProbs[step][i]));
    });
  });
  const sameSummary = `${summary}` === `${expected.summary}` && model.tokenizer.decode(summary).text === expected.text;
  if (!sameSummary) {
    const scores = await model.logProbs([summary, expected.summary].map(queryOf));
    const [ours, theirs] = scores.map(
      (each) => `${each.reduce((a, b) => a + b).toFixed(4)} over ${each.length} tokens`,
    );
    console.log(`${model.name}, ${id}: our summary scores ${ours}, and Transformers' ${theirs}.`);
  }
  return { sameIds: `${input.ids}` === `${expected.ids}`, sameSummary, gaps };
}
