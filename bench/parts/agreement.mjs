import { loadSummarizer } from "../../dist/models/load.js";
import { compare, TOLERANCE } from "../agreement.mjs";
import { runPeer } from "../python.mjs";
import { cached, chosenModels, printTable, readArticles, THREADS } from "../support.mjs";

export const about = "tokens, beam search and log-probabilities beside Transformers', on real models and articles";
export const needsData = true;

const CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct";
const MODELS = ["google-t5/t5-small", "google/flan-t5-small", "facebook/bart-large-cnn", CHAT];
/** One article has 13,000 tokens. */
const MOST_TOKENS = { [CHAT]: 1024 };

export async function run({ data }) {
  const articles = [...(await readArticles(data, "xsum", 5)), ...(await readArticles(data, "cnndm", 5))];
  const sources = articles.map(({ source }) => source);
  const rows = [["Model", "Same input ids", "Same summary", "Log-probabilities", "Largest difference"]];
  for (const name of chosenModels(MODELS)) {
    const model = await loadSummarizer(name, { threads: THREADS, maxSourceTokens: MOST_TOKENS[name] });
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
