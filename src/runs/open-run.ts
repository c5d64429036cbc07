// Reads a run folder, and keeps later analyses of a run beside its results.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, option, SumscopeError } from "../errors.ts";
import type { Warn } from "../observer.ts";
import { readLines } from "../records/lines.ts";
import { inUnit } from "../records/offsets.ts";
import { withOneProbe } from "../records/one-probe.ts";
import { isObject } from "../records/record.ts";
import { LONGEST_LINE } from "./ledger.ts";
import { FORMAT_VERSION, type Manifest } from "./manifest.ts";
import type { RunError } from "./outcome.ts";
import { writeWhole } from "./write-whole.ts";

export interface Run {
  folder: string;
  manifest: Manifest & { settings: Record<string, unknown> };
  /** Streams `results.jsonl`, with each result's place for messages. They are not checked, and their offsets are in UTF-16. */
  results(): AsyncGenerator<{ where: string; value: unknown }>;
  /** The same, with their offsets as they are in the file. */
  storedResults(): AsyncGenerator<{ where: string; value: unknown }>;
  errors(): AsyncGenerator<{ where: string; value: RunError }>;
  /** The lines of `fingerprints.txt`. */
  fingerprints(): AsyncGenerator<string>;
  /** The content of `NAME.json`, if there is one. */
  analysis(name: string): unknown;
  /** A folder that cannot be written gets a warning, so that the analysis is still returned. */
  saveAnalysis(name: string, value: object, warn: Warn): void;
}

export function openRun(folder: string): Run {
  const inFolder = (name: string): string => join(folder, name);
  if (!existsSync(inFolder("manifest.json"))) {
    throw new SumscopeError(
      `${folder} is not a run folder: it has no manifest.json. Name one that ${option("out")} wrote.`,
    );
  }
  const storedResults = () => readJsonLines<object>(inFolder("results.jsonl"));
  return {
    folder,
    manifest: readManifest(inFolder("manifest.json")),
    async *results() {
      for await (const { where, value } of storedResults()) yield { where, value: inUnit(withOneProbe(value)) };
    },
    storedResults,
    errors: () => readJsonLines(inFolder("errors.jsonl")),
    async *fingerprints() {
      if (!existsSync(inFolder("fingerprints.txt"))) return;
      for await (const { text } of readLines(inFolder("fingerprints.txt"))) if (text) yield text;
    },
    analysis: (name) => (existsSync(inFolder(`${name}.json`)) ? readJson(inFolder(`${name}.json`)) : undefined),
    saveAnalysis(name, analysis, warn) {
      try {
        writeWhole(inFolder(`${name}.json`), `${JSON.stringify(analysis)}\n`);
      } catch (error) {
        warn(messageOf(error));
      }
    },
  };
}

function readManifest(path: string): Run["manifest"] {
  const manifest = readJson(path);
  const { formatVersion, command, signature, settings } = isObject(manifest)
    ? manifest
    : ({} as Record<string, unknown>);
  if (typeof formatVersion === "number" && formatVersion > FORMAT_VERSION) {
    throw new SumscopeError(
      `${path} has format version ${formatVersion}, which is newer than this Sumscope. Update it.`,
    );
  }
  if (
    typeof formatVersion !== "number" ||
    typeof command !== "string" ||
    typeof signature !== "string" ||
    !isObject(settings)
  ) {
    throw new SumscopeError(
      `${path} is not a run's manifest. Name a folder that ${option("out")} wrote, or a new one.`,
    );
  }
  return manifest as Run["manifest"];
}

export function readJson(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, "utf8").replace(/^\uFEFF/, ""));
  } catch (error) {
    throw new SumscopeError(`Cannot read ${path}: ${messageOf(error).replace(/\s+/g, " ")}`);
  }
}

/** A last line that does not parse and has no line feed is still being written, or was cut off, and is passed over. */
async function* readJsonLines<Value>(path: string): AsyncGenerator<{ where: string; value: Value }> {
  let broken: string | undefined;
  for await (const { number, text, error } of existsSync(path) ? readLines(path, { longest: LONGEST_LINE }) : []) {
    if (broken) throw new SumscopeError(`${broken} is damaged. Repeat the run's command to mend it.`);
    if (!text.trim() && !error) continue;
    const where = `${path}, line ${number}`;
    let value: Value;
    try {
      value = JSON.parse(text);
    } catch {
      broken = where;
      continue;
    }
    yield { where, value };
  }
}
