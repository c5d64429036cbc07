import { readFileSync } from "node:fs";
import { gigabytes, inProject, printTable, runChild, THREADS } from "../support.mjs";

export const about = "how an LED's memory and time grow with the source, for BENCH_CHECKPOINT";

const NAME = process.env.BENCH_CHECKPOINT ?? "allenai/led-base-16384";
const LENGTHS = [2048, 4096, 8192, 16_384];

export async function run() {
  const article = readFileSync(inProject("examples", "article.txt"), "utf8");
  const [source, summary] = [article.repeat(200), article.slice(0, 200)];
  const rows = LENGTHS.map((maxSourceTokens) => {
    const options = { maxSourceTokens, threads: THREADS };
    const { tokens, peak, cpuSeconds } = runChild("long-input.mjs", { model: NAME, source, summary, options });
    return [tokens, gigabytes(peak), cpuSeconds.toFixed(1)];
  });
  console.log(`One summary scored by ${NAME}, in a new process for each length.`);
  printTable([["Source tokens", "Peak GB", "CPU seconds"], ...rows], 0);
}
