import { explain, loadSummarizer } from "../../dist/index.js";
import { mean } from "../../dist/stats/describe.js";
import { ggufOf, gigabytes, printTable, readArticles, runChild, THREADS } from "../support.mjs";

export const about = "GGUF files in llama.cpp beside their checkpoints: agreement, and a default explain";
export const needsData = true;

const [SMALL, LARGE] = ["360M", "1.7B"].map((size) => `HuggingFaceTB/SmolLM2-${size}-Instruct`);
const TOLERANCE = 0.02;
const MOST_BYTES = 3e9;

const AWKWARD = {
  source:
    "Zoë Müller's café in São Paulo will close on 14 March 🥐.\n" +
    "Its rent rose by 40%, to €2,300, and her 👩‍👧 family is moving to 東京.\n" +
    "The cafe\u0301's last baker, Þór, will open a stall.",
  summary: "Zoë Müller's café 🥐 closes on 14 March, as its rent rose by 40%. She is moving to 東京.",
};
const WARM_UP = { source: "Tarvo Quill won. He was glad.", summary: "Quill won." };

export async function run({ data }) {
  if (!process.env.BENCH_GGUF) return console.log("Not run: it needs BENCH_GGUF (see docs/measurements.md).");
  const [{ source, reference }] = await readArticles(data, "xsum", 1, ({ source }) => source.length > 3000);
  const chosen = (process.env.BENCH_WORK ?? "agreement,Q4_0,int8").split(",");
  if (chosen.includes("agreement")) await agreement([AWKWARD, { source, summary: reference }]);
  if (chosen.includes("Q4_0")) speed(source, chosen.includes("int8"));
}

async function agreement(records) {
  async function explained(name) {
    const model = await loadSummarizer(name, { threads: THREADS, maxSourceTokens: 300 });
    const options = { lm: name, methods: [], cite: false, probe: false, onWarning() {} };
    const results = [];
    for (const record of records) results.push(await explain(model, record, options));
    await model.dispose();
    const decisions = results.flatMap((result) => result.decisions);
    const tokens = [...results.flatMap((result) => result.sourceTokens), ...decisions];
    return { decisions, places: JSON.stringify(tokens.map(({ token, start, end }) => [token, start, end])) };
  }
  const expected = await explained(SMALL);
  const rows = [[`${expected.decisions.length} decisions`, "Ids and offsets", "Most p", "Most distance", "Same mode"]];
  for (const type of ["F16", "Q4_0"]) {
    const { decisions, places } = await explained(ggufOf(SMALL, type));
    const pairs = decisions.map((decision, i) => [decision, expected.decisions[i]]);
    const gaps = ["p", "distance"].map((field) =>
      Math.max(
        ...pairs.flatMap(([a, b]) => Object.keys(a[field]).map((key) => Math.abs(a[field][key] - b[field][key]))),
      ),
    );
    const same = mean(pairs.map(([a, b]) => Number(a.mode === b.mode)));
    const equal = places === expected.places;
    rows.push([type, equal ? "equal" : "differ", ...gaps.map((gap) => gap.toFixed(4)), same.toFixed(2)]);
    if (!equal || (type === "F16" && !(Math.max(...gaps) <= TOLERANCE))) process.exitCode = 1;
  }
  printTable(rows);
}

function speed(source, withEngine) {
  const options = { threads: THREADS, maxSourceTokens: 500, citeAblations: Number(process.env.BENCH_ABLATIONS ?? 64) };
  const measure = (model, more) => {
    const { documents, peak } = runChild("explain.mjs", {
      model,
      records: [WARM_UP, { source }],
      options: { ...options, ...more },
    });
    return { ...documents[1], peak };
  };
  const runs = { Q4_0: measure(ggufOf(LARGE, "Q4_0")) };
  if (withEngine) {
    // The same work, on a summary of the same length. Weights are converted first, in a process that is not measured.
    const length = runs.Q4_0.tokens[1] + 1;
    const same = { precision: "int8", lm: LARGE, methods: [], minLength: length, maxLength: length };
    runChild("explain.mjs", { model: LARGE, records: [WARM_UP], options: { ...options, ...same } });
    runs.int8 = measure(LARGE, same);
  }
  printTable([
    [`${LARGE}, ${THREADS} threads, ${options.citeAblations} ablations`, "Tokens", "Seconds", "CPU seconds", "Peak GB"],
    ...Object.entries(runs).map(([name, { tokens, seconds, cpuSeconds, peak }]) => [
      name,
      tokens.join(" + "),
      seconds.toFixed(0),
      cpuSeconds.toFixed(0),
      gigabytes(peak),
    ]),
  ]);
  if (runs.Q4_0.peak > MOST_BYTES) process.exitCode = 1;
}
