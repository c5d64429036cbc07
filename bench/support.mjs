// What the parts share.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { readRecords } from "../dist/records/read.js";
import { formatTable } from "../dist/terminal/format.js";

export const THREADS = Number(process.env.BENCH_THREADS ?? availableParallelism());

export const inProject = (...parts) => join(fileURLToPath(new URL("..", import.meta.url)), ...parts);

export const CLI = inProject("dist", "cli", "main.js");

/** The models of a part, narrowed by BENCH_MODEL if that is set. */
export const chosenModels = (names) => names.filter((name) => name.includes(process.env.BENCH_MODEL ?? ""));

/** A checkpoint's GGUF file in the folder BENCH_GGUF, such as SmolLM2-360M-Instruct-Q4_0.gguf. */
export const ggufOf = (id, type) => join(process.env.BENCH_GGUF, `${id.split("/")[1]}-${type}.gguf`);

/** The first records of `articles/NAME.jsonl.gz` in the data folder that `keep` accepts. */
export async function readArticles(data, name, count, keep = () => true) {
  const records = [];
  for await (const { record, error } of readRecords(join(data, "articles", `${name}.jsonl.gz`))) {
    if (error) throw error;
    if (keep(record) && records.push(record) === count) break;
  }
  return records;
}

/** Keeps a slow result, never a timing, in bench/.cache, so that an interrupted part resumes. */
export async function cached(key, compute) {
  const file = inProject("bench", ".cache", `${createHash("sha1").update(JSON.stringify(key)).digest("hex")}.json`);
  if (!existsSync(file)) {
    const text = JSON.stringify(await compute());
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.${process.pid}`, text);
    renameSync(`${file}.${process.pid}`, file);
  }
  return JSON.parse(readFileSync(file, "utf8"));
}

export function timedNow(work) {
  const start = performance.now();
  const result = work();
  return { result, seconds: (performance.now() - start) / 1000 };
}

export async function timed(work) {
  const [start, used] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(used);
  return { result, seconds: (performance.now() - start) / 1000, processor: (user + system) / 1e6 };
}

/** Runs `children/SCRIPT` in a process of its own, so that its peak memory is its own. */
export function runChild(script, request) {
  const options = { input: JSON.stringify(request), maxBuffer: 1 << 30, stdio: ["pipe", "pipe", "inherit"] };
  return JSON.parse(execFileSync(process.execPath, [inProject("bench", "children", script)], options));
}

/** A child's side of `runChild`. */
export async function answer(work) {
  const result = await work(await json(process.stdin));
  console.log(JSON.stringify({ ...result, peak: 1024 * process.resourceUsage().maxRSS }));
}

const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** Runs the CLI, and returns its time and peak memory. */
export function runCommand(args, input = "") {
  const options = { input, encoding: "utf8", stdio: ["pipe", "ignore", "pipe"] };
  const { result, seconds } = timedNow(() =>
    spawnSync(process.execPath, ["--import", REPORT_MEMORY, CLI, ...args], options),
  );
  if (result.status !== 0) throw new Error(result.stderr);
  return { seconds, megabytes: Math.round(Number(result.stderr.trim().split("\n").at(-1)) * 1.024e-3) };
}

/** Made-up words with the frequencies of real ones (Zipf's law). */
export function madeUpText(words, perLine, random) {
  const word = () => `w${Math.floor(10_000 ** random()).toString(36)}ing`;
  return Array.from({ length: words }, (_, i) => word() + ((i + 1) % perLine === 0 ? "\n" : " ")).join("");
}

export const gigabytes = (bytes) => (bytes / 1e9).toFixed(1);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function printTable(rows, textColumns) {
  const cells = rows.map((row) => row.map(String));
  console.log(formatTable(cells, textColumns));
}
