// The models whose figures docs/measurements.md gives under UAM.
// Each is trained once into bench/.cache, and an interrupted training resumes.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { trainAligner } from "../dist/commands/align-train/command.js";
import { readAllRecords } from "../dist/records/all-records.js";
import { splitWords } from "../dist/text/words.js";
import { inProject, THREADS } from "./support.mjs";

export const BASE = "google-t5/t5-small";

/** Short sources make a Transformer's steps cheap. */
const SHORT = { set: "compression", words: 25, every: 22, epochs: 1, base: BASE };

/** `words` and then `every` thin the training and validation records, and `steps` pauses the run for good. */
const RECIPES = {
  "compression-uam": { set: "compression", epochs: 1 },
  "compression-baseline": { set: "compression", epochs: 1, uam: false },
  "compression-paper": { set: "compression", epochs: 1, size: "paper", batchSize: 64, steps: 1000 },
  "headlines-uam": { set: "headlines", epochs: 2 },
  "headlines-baseline": { set: "headlines", epochs: 2, uam: false },
  "t5-small-head": { set: "headlines", every: 16, epochs: 15, base: BASE },
  "t5-small-joint": { ...SHORT, joint: true },
  "t5-small-joint-headlines": { ...SHORT, set: "headlines", words: 30, every: 4, joint: true, topLayers: 4 },
  "t5-small-frozen": SHORT,
  // So low a rate leaves the head as it starts, which shows what fitting adds.
  "t5-small-unfitted-head": { set: "headlines", every: 1000, epochs: 1, base: BASE, learningRate: 1e-30 },
};

export const readSet = (data, set, name) => readAllRecords(join(data, set, `${name}.jsonl.gz`));

/** The human links. Rows are counted from 0: the even ones are for tuning, and the odd ones for reporting. */
export async function readHumanLinks(data, half, set = "msr-rte") {
  const records = await readSet(data, "alignments", set);
  return records.filter((_, row) => row % 2 === (half === "even" ? 0 : 1));
}

/** The model's folder. */
export async function trained(data, name) {
  const out = inProject("bench", ".cache", "align", name);
  const { set, words = Infinity, every = 1, steps = Infinity, ...options } = RECIPES[name];
  const history = join(out, "history.json");
  const { status = "paused", savedStep = 0 } = existsSync(history) ? JSON.parse(readFileSync(history, "utf8")) : {};
  if (status !== "paused" || savedStep >= steps) return out;

  const pause = new AbortController();
  let step = savedStep;
  const read = async (part) =>
    (await readSet(data, set, part))
      .filter(({ source }) => splitWords(source).length <= words)
      .filter((_, row) => row % every === 0);
  const say = (message) => console.error(`${name}: ${message}`);
  const before = process.cpuUsage();
  const { points } = await trainAligner(await read("train"), {
    ...options,
    out,
    valid: await read("valid"),
    threads: THREADS,
    signal: pause.signal,
    onProgress: () => ++step === steps && pause.abort(),
    onNote: say,
    onWarning: say,
  });
  const { user, system } = process.cpuUsage(before);
  console.log(`Trained ${name} to ${points.at(-1).pairs} pairs, in ${((user + system) / 6e7).toFixed(1)} CPU minutes.`);
  return out;
}

export function percent({ value, low, high }) {
  const [middle, from, to] = [value, low, high].map((share) => (100 * share).toFixed(1));
  return value === null ? "n/a" : `${middle} (${from} to ${to})`;
}

/** The rows of a table of every method in one of `align eval`'s results. */
export function methodRows({ methods }, suffix = "") {
  return Object.entries(methods).map(([method, { byPosition, byType, differentWords, errorRate, ...symptoms }]) => [
    method + suffix,
    percent(byPosition),
    (100 * byType.value).toFixed(1),
    percent(differentWords),
    percent(errorRate),
    (100 * symptoms.repeatedLinks.value).toFixed(1),
    symptoms.spread.value.toFixed(1),
  ]);
}

export const METHOD_HEADER = ["method", "by position", "by type", "different words", "AER", "repeated", "spread"];
