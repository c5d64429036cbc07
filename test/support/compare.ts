// Runs of explain that are written by hand, so that what a comparison should find can be counted by eye.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fixture, readJson } from "./process.ts";
import { toLines } from "./quality.ts";

const MANIFEST = readJson(fixture("run-v1", "manifest.json"));

/** `marked` has "word@mode,p" for each word. A word that is written "fer+ry" has two tokens, each with that p. */
export function resultOf(marked, fields = {}) {
  const [decisions, words] = [[], []];
  let summary = "";
  for (const [text, mode, full] of marked.split(" ").map((each) => each.split(/[@,]/))) {
    if (summary) summary += " ";
    const word = { start: summary.length, pos: text === "." ? "PUNCT" : "NOUN", decision: decisions.length };
    for (const piece of text.split("+")) {
      const [start, p] = [summary.length, { full: Number(full), empty: 0.1, lm: 0.2 }];
      summary += piece;
      decisions.push({ token: 7, start, end: summary.length, mode, p, distance: { lm: 1, empty: 1 } });
    }
    words.push({ ...word, end: summary.length });
  }
  return {
    source: `The source of ${fields.id}.`,
    summary,
    truncated: false,
    sentences: [],
    decisions,
    words,
    ...fields,
  };
}

export function writeRun(parent, name, results, { errors = [], settings = {}, models = {}, ...manifest } = {}) {
  const folder = join(parent, name);
  mkdirSync(folder, { recursive: true });
  const whole = {
    ...MANIFEST,
    notes: [],
    finished: { records: results.length + errors.length, results: results.length, errors: errors.length },
    settings: { ...MANIFEST.settings, ...settings },
    models: { summarizer: { name: `${name}-model`, revision: name }, lm: { name: "lm", revision: "1" }, ...models },
    ...manifest,
  };
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(whole));
  writeFileSync(join(folder, "results.jsonl"), `${toLines(results)}\n`);
  writeFileSync(join(folder, "errors.jsonl"), `${toLines(errors)}\n`);
  return folder;
}

/** Six words: CT to CT twice, CT to LM twice, LM to LM, and FT to mixed. "c" has two different summaries. */
export function writePair(parent, fields = {}) {
  const first = [
    resultOf("Ferry@CT,0.8 stops@CT,0.5 today@LM,0.5 .@LM,0.9", { id: "a", system: "mine", ...fields }),
    resultOf("Café@CT,0.1 wins@CT,0.4 again@FT,0.64", { id: "b" }),
    resultOf("One@CT,0.5", { id: "c" }),
  ];
  const second = [
    resultOf("Other@CT,0.5", { id: "c" }),
    resultOf("Café@CT,0.4 wins@LM,0.4 a+gain@mixed,0.1", { id: "b" }),
    resultOf("Ferry@CT,0.1 stops@LM,0.25 today@LM,0.5 .@CT,0.9", { id: "a", ...fields }),
  ];
  return [writeRun(parent, "teacher", first), writeRun(parent, "student", second)];
}
