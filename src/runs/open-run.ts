// Reads a run folder, and keeps later analyses of a run beside its results.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, option, SumscopeError } from "../errors.ts";
import type { Warn } from "../observer.ts";
import { tryJson } from "../records/cells.ts";
import { withOneProbe } from "../records/one-probe.ts";
import { isObject } from "../records/record.ts";
import { readLines } from "../records/text.ts";
import { FORMAT_VERSION, type Manifest, type Shard } from "./manifest.ts";
import type { Outcome, RunError } from "./task.ts";
import { writeWhole } from "./write-whole.ts";

/** A result holds its record and more, so it may be longer than any record that is read. */
const LONGEST_LINE = 500e6;

/** A reason why a folder is not the whole of a run. It is `altered` if it has lost or gained lines since it ended. */
export interface Gap {
  kind: "unfinished" | "altered" | "limited" | "shard" | "failed" | "unread";
  message: string;
}

export interface Run {
  folder: string;
  manifest: Manifest & { settings: Record<string, unknown> };
  /** Streams `results.jsonl`, with each result's place for messages. They are in today's shape, unchecked. */
  results(): AsyncGenerator<{ where: string; value: unknown }>;
  /** The same, as they are in the file. */
  storedResults(): AsyncGenerator<{ where: string; value: unknown }>;
  errors(): AsyncGenerator<{ where: string; value: RunError }>;
  /** None if the folder has a result for every record of its input. */
  gaps(): Promise<Gap[]>;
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
  const run: Run = {
    folder,
    manifest: readManifest(inFolder("manifest.json")),
    async *results() {
      for await (const { where, value } of storedResults()) yield { where, value: withOneProbe(value) };
    },
    storedResults,
    errors: () => readJsonLines(inFolder("errors.jsonl")),
    gaps: () => gapsOf(run),
    analysis: (name) => (existsSync(inFolder(`${name}.json`)) ? readJson(inFolder(`${name}.json`)) : undefined),
    saveAnalysis(name, analysis, warn) {
      try {
        writeWhole(inFolder(`${name}.json`), `${JSON.stringify(analysis)}\n`);
      } catch (error) {
        warn(messageOf(error));
      }
    },
  };
  return run;
}

async function gapsOf({ folder, manifest: { finished, shard }, storedResults, errors }: Run): Promise<Gap[]> {
  const found = { results: 0, errors: 0 };
  for await (const _ of storedResults()) found.results++;
  for await (const _ of errors()) found.errors++;
  const isAltered = finished && (found.results !== finished.results || found.errors !== finished.errors);
  const messages: Record<Gap["kind"], string | false | undefined> = {
    unfinished: !finished && "is not finished. Repeat its command, or wait for it.",
    altered: isAltered && "has lost or gained lines since it ended. Repeat its command to mend it.",
    limited: finished?.limited && `stops at record ${finished.records}. Repeat its command without ${option("limit")}.`,
    shard: shard && shard.count > 1 && `is only shard ${shard.index} of ${shard.count}. Merge the shards first.`,
    failed: found.errors > 0 && `has ${found.errors} failed record(s). See its errors.jsonl.`,
    unread: finished?.unread && `was made from part of its input. ${finished.unread[0]}`,
  };
  return Object.entries(messages).flatMap(([kind, message]) =>
    message ? { kind: kind as Gap["kind"], message: `${folder} ${message}` } : [],
  );
}

function readManifest(path: string): Run["manifest"] {
  const manifest = readJson(path);
  const { formatVersion: version, command, signature, settings } = Object(manifest);
  if (typeof version === "number" && version > FORMAT_VERSION) {
    throw new SumscopeError(`${path} has format version ${version}, which is newer than this Sumscope. Update it.`);
  }
  const isNamed = typeof command === "string" && typeof signature === "string";
  if (typeof version === "number" && isNamed && isObject(settings)) return manifest as Run["manifest"];
  throw new SumscopeError(`${path} is not a run's manifest. Name a folder that ${option("out")} wrote, or a new one.`);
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
    const [where, value] = [`${path}, line ${number}`, tryJson(text) as Value | undefined];
    if (value === undefined) broken = where;
    else yield { where, value };
  }
}

/** A run's results and failures together, in the input's order. */
export async function* outcomesOf(
  run: Pick<Run, "results"> & Partial<Pick<Run, "errors">>,
  { index, count }: Shard = { index: 1, count: 1 },
): AsyncGenerator<Outcome> {
  const [results, errors] = [run.results(), run.errors?.()];
  try {
    let failure = (await errors?.next())?.value?.value;
    for (let record = index; ; record += count) {
      const found = failure?.record <= record ? undefined : (await results.next()).value;
      if (!found && !failure) return;
      yield found ? { record, where: found.where, result: found.value } : failure;
      if (!found) failure = (await errors?.next())?.value?.value;
    }
  } finally {
    for (const each of [results, errors]) await each?.return(undefined);
  }
}
