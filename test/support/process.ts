import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const fixture = (...parts) => join(ROOT, "test", "fixtures", ...parts);

export const parseLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A folder that is removed when the current test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "sumscope-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const CLI = join(ROOT, "dist", "cli", "main.js");

/** Runs a program, and resolves to `{ status, stdout, stderr }`. The promise also has the `child` and its `output` so far. */
export function run(program, args, { input = "", env = {}, cwd = ROOT } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  const ended = new Promise((resolve, reject) => {
    for (const name of Object.keys(output)) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
    // A command that refuses its flags exits without reading.
    child.stdin.on("error", () => {}).end(input);
  });
  return Object.assign(ended, { child, output });
}

export const node = (args, options) => run(process.execPath, args, options);

/** Waits for something that another process will bring about. */
export const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 10 });

/** A process that lives for a second spends a fifth of it optimising code too soon. Later Nodes lack the flag. */
const OPTIMISE_LATER = process.versions.node.startsWith("20.") ? ["--interrupt-budget=2000000"] : [];

/** Runs the built CLI. */
export const sumscope = (args, options) => node([...OPTIMISE_LATER, CLI, ...args], options);

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

export const readLines = (path) => parseLines(readFileSync(path, "utf8"));
