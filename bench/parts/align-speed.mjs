import { SIZES } from "../../dist/commands/align-train/options.js";
import { seededRandom } from "../../dist/stats/random.js";
import { runPeer } from "../python.mjs";
import { median, printTable, runChild, THREADS } from "../support.mjs";

export const about = "UAM training against the same model in PyTorch, on the same batches";

/** Sources of news sentences have about these lengths in BPE pieces. Which pieces they are does not affect the time. */
const CASES = {
  small: { lengths: [30, 25, 30, 35, 40, 45, 50, 55, 60, 70, 20, 35, 40, 45, 50, 40, 45], rounds: 3, tied: true },
  paper: { lengths: [10, 35], rounds: 1, tied: false, embeddingWidth: 200 },
};

export function run() {
  const rows = [];
  for (const size of (process.env.BENCH_SIZE ?? "small,paper").split(",")) {
    for (const threads of new Set([1, THREADS])) {
      const request = { ...requestFor(size), threads };
      const pairs = request.batches.slice(1).flat().length;
      // The two take turns, so that a slow spell of the machine falls on both.
      const rounds = Array.from({ length: CASES[size].rounds }, () => [
        runChild("uam-speed.mjs", request),
        runPeer("transformers", "uam_speed.py", request),
      ]);
      const [own, peer] = [0, 1].map((side) => ({
        rate: pairs / median(rounds.map((round) => round[side].seconds)),
        gigabytes: Math.max(...rounds.map((round) => round[side].peak)) / 1e9,
      }));
      const figures = [own.rate / peer.rate, own.gigabytes, peer.gigabytes].map((each) => each.toFixed(2));
      rows.push([size, threads, own.rate.toFixed(1), peer.rate.toFixed(1), ...figures]);
    }
  }
  printTable([["size", "threads", "pairs/s", "PyTorch's", "ratio", "peak GB", "PyTorch's"], ...rows]);
}

function requestFor(size) {
  const { width, layers, vocabulary, batchSize, dropout, learningRate } = SIZES[size];
  const { lengths, tied, embeddingWidth = width } = CASES[size];
  const random = seededRandom(0);
  const ids = (length) => Array.from({ length }, () => 3 + Math.floor(random() * (vocabulary - 3)));
  const batches = lengths.map((length) =>
    Array.from({ length: batchSize }, () => ({ source: ids(length), target: ids(Math.round(length / 3)) })),
  );
  return { sizes: { vocabulary, embeddingWidth, width, layers, tied }, batches, batchSize, dropout, learningRate };
}
