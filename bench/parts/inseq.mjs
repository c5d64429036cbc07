import { loadSummarizer } from "../../dist/index.js";
import { contentPositions, withContent } from "../../dist/models/frame.js";
import { Engine } from "../../dist/tensor/engine.js";
import { matmulRate } from "../../dist/tensor/rate.js";
import { runPeer } from "../python.mjs";
import { chosenModels, gigabytes, printTable, readArticles, runChild, THREADS } from "../support.mjs";

export const about = "attribution beside Inseq, on the same model, text, threads, layer and steps";
export const needsData = true;

const CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
const MODELS = ["google-t5/t5-small", "facebook/bart-large-cnn", CHAT_MODEL];
const SUMMARY_TOKENS = 25;
/** Where Inseq would take longer than this, one target token is timed and scaled. */
const MOST_SECONDS = Number(process.env.BENCH_PEER_SECONDS ?? 600);
/** Of the largest score. */
const TOLERANCE = 0.01;

const WORK = [
  { method: "occlusion", layer: "embeddings", sourceTokens: 128, target: 25 },
  { method: "integrated-gradients", layer: "encoder", sourceTokens: 128, steps: 50, target: 10 },
  { method: "integrated-gradients", layer: "encoder", sourceTokens: 512, steps: 50, target: 30 },
  { method: "input-gradient", layer: "encoder", sourceTokens: 128, target: 8 },
  { method: "input-gradient", layer: "embeddings", sourceTokens: 128, target: 1.6 },
  { method: "integrated-gradients", layer: "embeddings", sourceTokens: 128, steps: 2, target: 1.6 },
];

/** The source's tokens are counted without the instruction and the chat template, which come on top. */
const CHAT_WORK = [
  { method: "occlusion", layer: "embeddings", sourceTokens: 128, target: 40 },
  { method: "input-gradient", layer: "embeddings", sourceTokens: 128, target: 1.6 },
];

const nameOf = ({ method, layer, sourceTokens, steps }) =>
  `${method}, ${layer}, ${sourceTokens} tokens${steps ? `, ${steps} steps` : ""}`;

export async function run({ data }) {
  const suits = ({ source, reference }) => source.length > 3500 && reference.split(" ").length > SUMMARY_TOKENS;
  const [article] = await readArticles(data, "xsum", 1, suits);
  const peak = await peakRate();
  const peers = runPeer("transformers", "matmul_rate.py", { threads: THREADS });
  console.log(
    `A bare matrix product: ${(peak / 1e9).toFixed(0)} GFLOP/s here, ${(peers / 1e9).toFixed(0)} in PyTorch.\n`,
  );
  for (const model of chosenModels(MODELS)) {
    const rows = [
      [model, "Sumscope s", "Inseq s", "Ratio", "Target", "Difference", "GB", "Inseq GB", "GFLOP/s", "Of peak"],
    ];
    const all = model === CHAT_MODEL ? CHAT_WORK : WORK;
    for (const work of all.filter((each) => nameOf(each).match(process.env.BENCH_WORK ?? ""))) {
      const request = { ...work, ...(await inputsFor(model, article, work.sourceTokens)), threads: THREADS };
      const ours = runChild("attribution.mjs", request);
      const theirs = runPeer("inseq", "inseq_attribution.py", { ...request, mostSeconds: MOST_SECONDS });
      const difference = largestDifference(request, ours.scores, theirs.scores);
      if (!(difference <= TOLERANCE)) process.exitCode = 1;
      rows.push([
        nameOf(work),
        ours.seconds.toFixed(2),
        theirs.seconds.toFixed(1) + (Object.keys(theirs.scores).length < SUMMARY_TOKENS ? "*" : " "),
        (theirs.seconds / ours.seconds).toFixed(1),
        work.target,
        difference.toExponential(0),
        gigabytes(ours.peak),
        gigabytes(theirs.peak),
        (ours.operations / ours.seconds / 1e9).toFixed(0),
        `${((100 * ours.operations) / ours.seconds / peak).toFixed(0)}%`,
      ]);
      console.error(`${model}: ${rows.at(-1).join("  ")}`);
    }
    printTable(rows);
    console.log();
  }
  console.log(`* The middle target token's time, multiplied by ${SUMMARY_TOKENS}.`);
}

/** The best of many short tries, as the rate of a shared machine varies. */
async function peakRate() {
  let best = 0;
  for (let i = 0; i < 20; i++) {
    const engine = new Engine({ threads: THREADS });
    best = Math.max(best, await matmulRate(engine));
    await engine.dispose();
  }
  return best;
}

async function inputsFor(name, { source, reference }, sourceTokens) {
  const chat = name === CHAT_MODEL;
  const around = chat ? (await loadSummarizer(name)).frame("A").ids.length - 1 : 0;
  const maxSourceTokens = sourceTokens + around;
  const model = await loadSummarizer(name, { maxSourceTokens });
  const frame = model.frame(source);
  const positions = contentPositions(frame);
  const summary = model.tokenizer.encode(reference).slice(0, SUMMARY_TOKENS);
  const fillers = positions.map(() => model.fillerToken);
  return {
    model: name,
    source,
    sourceTokens: maxSourceTokens,
    positions,
    ids: frame.ids,
    baseline: withContent(frame, fillers).ids,
    text: chat
      ? frame.ids.map((id) => model.tokenizer.spell(id)).join("")
      : model.prompt.replace("{source}", () => source.slice(0, frame.offsets[positions.at(-1)].end)),
    summary: summary.map(({ id }) => id),
    summaryText: reference.slice(0, summary.at(-1).end),
  };
}

/** As a share of the largest score. Inseq gives occlusion's scores in absolute value. */
function largestDifference({ method, positions }, ours, theirs) {
  const signed = method === "occlusion" ? Math.abs : (score) => score;
  const pairs = Object.entries(theirs).flatMap(([step, scores]) =>
    positions.map((position) => [signed(ours[step][position]), scores[position]]),
  );
  return Math.max(...pairs.map(([a, b]) => Math.abs(a - b))) / Math.max(...pairs.map(([, b]) => Math.abs(b)));
}
