import { option, SumscopeError, UsageError } from "../../errors.ts";
import { type Measure, ngrams, skipBigrams, UNION_LCS, weightedLcs } from "../../quality/rouge/measures.ts";
import { byBytes, type Item, reportBlock } from "../../quality/rouge/perl-report.ts";
import { losesMostLetters } from "../../quality/rouge/pitfalls.ts";
import { createReader } from "../../quality/rouge/reader.ts";
import { combine } from "../../quality/rouge/rouge.ts";
import { rougeSettings } from "../../quality/rouge/settings.ts";
import {
  type Evaluation,
  readListConfig,
  readSummaryFile,
  readXmlConfig,
  summaryFormat,
} from "../../records/rouge-files.ts";
import { MOST_RESAMPLES } from "../../stats/bootstrap.ts";
import { print, warn } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { ROUGE } from "../measure/options.ts";
import { type Checked, number, type Option, share, text, toggle, whole } from "../options.ts";

/** Checks a number but keeps its spelling, which the output repeats. */
function asTyped(...parameters: Parameters<typeof number>): Option<string> {
  const { help, value, parse, problem } = number(...parameters);
  return { help, value, problem: (typed) => problem(parse?.(String(typed))) };
}

const OPTIONS = {
  allSystems: { ...toggle("score every system"), flag: "-a" },
  longestNgram: { ...whole("compute ROUGE-1 to ROUGE-n", 0), flag: "-n", default: 0 },
  withoutLcs: { ...toggle("leave out ROUGE-L"), flag: "-x" },
  weight: { ...asTyped("compute ROUGE-W with this weight, usually 1.2", "above 0", (x) => x > 0), flag: "-w" },
  gap: { ...asTyped("compute ROUGE-S; -1 for any gap", "that is whole", Number.isInteger), flag: "-2, --skip-gap" },
  onlySu: { ...toggle("compute ROUGE-SU in place of ROUGE-S"), flag: "-u" },
  alsoSu: { ...toggle("compute both ROUGE-S and ROUGE-SU"), flag: "-U" },
  stem: { ...toggle("stem"), flag: "-m", default: false },
  removeStopwords: { ...ROUGE.removeStopwords, flag: "-s", group: undefined },
  maxWords: { ...ROUGE.maxWords, flag: "-l", group: undefined },
  maxBytes: { ...ROUGE.maxBytes, flag: "-b", group: undefined },
  formula: { ...text("pool the references (A) or keep the best (B)", "<A|B>"), flag: "-f", default: "A" },
  alpha: { ...share("the weight of precision in F"), flag: "-p", default: 0.5 },
  counting: {
    ...text("average over items (0, the default) or tokens (1), or print raw counts (2)", "<n>"),
    flag: "-t",
  },
  confidence: {
    ...asTyped("of the intervals", "from 0 to 100", (x) => x >= 0 && x <= 100),
    flag: "-c",
    default: "95",
  },
  resamples: { ...whole("bootstrap resamples", 1, MOST_RESAMPLES), flag: "-r", default: 1000 },
  showItems: { ...toggle("also print each item's scores"), flag: "-d", default: false },
  listOf: { ...text("the configuration is a list of SPL, SEE or ISI files", "<format>"), flag: "-z" },
  wordLists: { ...text("accepted and not needed: the word lists are built in", "<folder>"), flag: "-e" },
  verbose: { ...toggle("accepted, but the script's debugging output is not printed"), flag: "-v" },
  exceptions: { ...ROUGE.exceptions, group: undefined },
};

type Options = Checked<typeof OPTIONS>;

export const command = wholeCommand({
  about: "stand in for ROUGE-1.5.5.pl: the same flags, files and output, but for -3 (Basic Elements) and -M",
  arguments: {
    "<config>": "an XML configuration, or with -z a list of files",
    "[system...]": "the ID of the system to score",
  },
  flagsFirst: true,
  options: OPTIONS,
  run: rouge155,
});

const MOST_FILE_WARNINGS = 5;

/** Prints what ROUGE-1.5.5 does. */
async function rouge155(options: Options, config: string, ...rest: string[]): Promise<void> {
  const { allSystems, listOf } = options;
  const unread = rest.slice(rest[0]?.startsWith("-") ? 0 : 1);
  if (unread.length > 0) warn(`As in the script, flags count only before the configuration: ${unread.join(" ")}`);
  const format = listOf === undefined ? undefined : summaryFormat(listOf);
  if (listOf !== undefined && !format) throw new UsageError(`-z ${listOf} is no format. Give SPL, SEE or ISI.`);
  if (!format && !allSystems && rest.length === 0) {
    throw new UsageError("Name a system after the configuration, or add -a to score every system.");
  }
  const evaluations = format ? await readListConfig(config, format, rest[0] ?? "X") : await readXmlConfig(config);
  const system = allSystems ? undefined : rest[0];
  const multiReference = options.formula === "B" ? "best" : "average";
  const settings = rougeSettings({ ...options, profile: "rouge155", multiReference });
  const report = { ...options, counting: (["items", "tokens", "raw"] as const)[Number(options.counting)] ?? "items" };

  const labelled = labelledMeasures(options);
  const known = [...new Set(evaluations.flatMap(({ peers }) => [...peers.keys()]))].sort(byBytes);
  if (known.length === 0) throw new SumscopeError("The configuration names no summary. Add P elements under PEERS.");
  const isUnknown = system !== undefined && !known.includes(system);
  if (isUnknown) warn(`There is no system "${system}", so every score is 0. The systems are: ${known.join(", ")}.`);
  const read = createReader(settings);
  const load = createLoader();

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
      await print(reportBlock(`${name} ROUGE-${label}`, measure, items[i], report).join("\n"));
    }
  }
}

/** The weight and the gap appear in labels just as they were typed. A negative gap has no limit. */
function labelledMeasures({ longestNgram, withoutLcs, weight, gap, onlySu, alsoSu }: Options): [string, Measure][] {
  const measures = Array.from({ length: longestNgram }, (_, i): [string, Measure] => [`${i + 1}`, ngrams(i + 1)]);
  if (!withoutLcs) measures.push(["L", UNION_LCS]);
  if (weight !== undefined) measures.push([`W-${weight}`, weightedLcs(Number(weight))]);
  const skipKinds = onlySu ? ["SU"] : alsoSu ? ["S", "SU"] : ["S"];
  for (const kind of gap === undefined ? [] : skipKinds) {
    const isLimited = Number(gap) >= 0;
    measures.push([`${kind}${isLimited ? gap : "*"}`, skipBigrams(isLimited ? Number(gap) : Infinity, kind === "SU")]);
  }
  return measures;
}

/** Reads files, and keeps a mistake that is made in thousands of them from flooding the terminal. */
function createLoader(): (path: string, evaluation: Evaluation) => string {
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
