import { explain, loadSummarizer } from "../../dist/index.js";
import { COEFFICIENTS } from "../../dist/stats/coefficients.js";
import { mean } from "../../dist/stats/describe.js";
import { cached, printTable, readArticles, THREADS } from "../support.mjs";

export const about = "modes and attributions under int8, beside float32's on the same summaries";
export const needsData = true;

const MODEL = process.env.BENCH_MODEL ?? "facebook/bart-large-cnn";
const ARTICLES = Number(process.env.BENCH_ARTICLES ?? 20);
const [FEWEST_TOKENS, MOST_TOKENS] = [250, 500];
const METHODS = ["attention", "input-gradient"];

export async function run({ data }) {
  const options = { threads: THREADS, methods: METHODS, probe: false, onWarning() {} };
  const exact = await loadSummarizer(MODEL, options);
  const rounded = await loadSummarizer(MODEL, { ...options, precision: "int8" });
  const articles = await readArticles(data, "xsum", ARTICLES, ({ source }) => {
    const { length } = exact.frame(source).ids;
    return length >= FEWEST_TOKENS && length <= MOST_TOKENS;
  });
  const explained = (model, record) =>
    cached(["precision", model.revision, model.precision, record], () => explain(model, record, options));

  const pairs = [];
  for (const [i, { source }] of articles.entries()) {
    // An explanation given as a record keeps its summary's tokens.
    const expected = await explained(exact, { source });
    const { decisions } = await explained(rounded, expected);
    pairs.push(...decisions.map((decision, step) => [expected.decisions[step], decision]));
    console.error(`${i + 1} of ${articles.length} articles`);
  }
  await Promise.all([exact.dispose(), rounded.dispose()]);

  const attributed = pairs.filter((pair) => pair.every(({ attribution }) => attribution));
  const over = (some, measure) => [some.length, mean(some.map(measure)).toFixed(3)];
  const correlationOf = (method) => (pair) =>
    COEFFICIENTS.spearman(...pair.map(({ attribution }) => attribution[method]));
  printTable([
    [`${MODEL}, ${articles.length} articles`, "Decisions", "Mean", "Target"],
    ["Same mode", ...over(pairs, ([a, b]) => Number(a.mode === b.mode)), 0.95],
    ...METHODS.map((method) => [`Spearman, ${method}`, ...over(attributed, correlationOf(method)), 0.9]),
    ["Difference in the token's probability", ...over(pairs, ([a, b]) => Math.abs(a.p.full - b.p.full)), ""],
  ]);
}
