import { option, SumscopeError } from "../../errors.ts";
import type { Warn } from "../../observer.ts";
import { type Measure, ngrams, skipBigrams, UNION_LCS, weightedLcs } from "../../quality/rouge/measures.ts";
import { byBytes, type Item, type ReportOptions, reportBlock } from "../../quality/rouge/perl-report.ts";
import { losesMostLetters } from "../../quality/rouge/pitfalls.ts";
import { createReader } from "../../quality/rouge/reader.ts";
import { combine } from "../../quality/rouge/rouge.ts";
import type { RougeSettings } from "../../quality/rouge/settings.ts";
import { type Evaluation, readSummaryFile } from "../../records/rouge-files.ts";

/** The script's choice of measures. The weight and the gap appear in labels just as they were typed. */
export interface PerlMeasures {
  longestNgram: number;
  lcs: boolean;
  weight?: string;
  /** Negative for no limit. */
  gap?: string;
  skipKinds: ("S" | "SU")[];
}

export interface PerlJob {
  evaluations: Evaluation[];
  /** Without it, every system is scored. */
  system?: string;
  measures: PerlMeasures;
  settings: RougeSettings;
  report: ReportOptions;
  warn: Warn;
}

const MOST_FILE_WARNINGS = 5;

/** Yields what ROUGE-1.5.5 prints, one block of lines at a time. */
export function* rouge155({ evaluations, system, measures, settings, report, warn }: PerlJob): Generator<string> {
  const labelled = labelledMeasures(measures);
  const known = [...new Set(evaluations.flatMap(({ peers }) => [...peers.keys()]))].sort(byBytes);
  if (known.length === 0) throw new SumscopeError("The configuration names no summary. Add P elements under PEERS.");
  const isUnknown = system !== undefined && !known.includes(system);
  if (isUnknown) warn(`There is no system "${system}", so every score is 0. The systems are: ${known.join(", ")}.`);
  const read = createReader(settings);
  const load = createLoader(warn);

  for (const name of system === undefined ? known : [system]) {
    const items = labelled.map((): Item[] => []);
    const itemName = ({ id }: Evaluation): string => `${id}.${name}`;
    for (const evaluation of evaluations.toSorted((a, b) => byBytes(itemName(a), itemName(b)))) {
      const peer = evaluation.peers.get(name);
      if (peer === undefined) {
        if (!isUnknown) warn(`${evaluation.where} has no summary by the system "${name}", and is left out for it.`);
        continue;
      }
      const [summary, ...references] = read([peer, ...evaluation.models].map((path) => load(path, evaluation)));
      for (const [i, [, measure]] of labelled.entries()) {
        const tallies = references.map((reference) => measure.tally(summary, reference));
        items[i].push({ name: itemName(evaluation), tally: combine(tallies, measure, settings) });
      }
    }
    for (const [i, [label, measure]] of labelled.entries()) {
      yield reportBlock(`${name} ROUGE-${label}`, measure, items[i], report).join("\n");
    }
  }
}

function labelledMeasures({ longestNgram, lcs, weight, gap, skipKinds }: PerlMeasures): [string, Measure][] {
  const measures = Array.from({ length: longestNgram }, (_, i): [string, Measure] => [`${i + 1}`, ngrams(i + 1)]);
  if (lcs) measures.push(["L", UNION_LCS]);
  if (weight !== undefined) measures.push([`W-${weight}`, weightedLcs(Number(weight))]);
  for (const kind of gap === undefined ? [] : skipKinds) {
    const isLimited = Number(gap) >= 0;
    measures.push([`${kind}${isLimited ? gap : "*"}`, skipBigrams(isLimited ? Number(gap) : Infinity, kind === "SU")]);
  }
  return measures;
}

/** Reads files, and keeps a mistake that is made in thousands of them from flooding the terminal. */
function createLoader(warn: Warn): (path: string, evaluation: Evaluation) => string {
  const given = new Set<string>();
  function warnSparingly(message: string): void {
    if (given.has(message) || given.size > MOST_FILE_WARNINGS) return;
    given.add(message);
    warn(given.size > MOST_FILE_WARNINGS ? "More files have such problems." : message);
  }
  return (path, { format, where }) => {
    const { sentences, decoded } = readSummaryFile(path, format, where, warnSparingly);
    if (losesMostLetters(format === "SPL" ? decoded : decoded.replace(/<[^<>]*>/g, ""))) {
      warnSparingly(
        `${path}: ROUGE-1.5.5 drops most letters of this text. Use sumscope score ${option("profile", "unicode")}.`,
      );
    }
    return sentences;
  };
}
