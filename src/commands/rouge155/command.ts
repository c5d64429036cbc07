import { UsageError } from "../../errors.ts";
import { rougeSettings } from "../../quality/rouge/settings.ts";
import { readListConfig, readXmlConfig, summaryFormat } from "../../records/rouge-files.ts";
import { MOST_RESAMPLES } from "../../stats/bootstrap.ts";
import { print, warn } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { ROUGE } from "../measure/options.ts";
import { number, type Option, share, text, toggle, whole } from "../options.ts";
import { rouge155 } from "./rouge155.ts";

/** Checks a number but keeps its spelling, which the output repeats. */
function asTyped(...parameters: Parameters<typeof number>): Option<string> {
  const { help, value, parse, problem } = number(...parameters);
  return { help, value, problem: (typed) => problem(parse?.(String(typed))) };
}

export const command = wholeCommand({
  about: "stand in for ROUGE-1.5.5.pl: the same flags, files and output, but for -3 (Basic Elements) and -M",
  arguments: {
    "<config>": "an XML configuration, or with -z a list of files",
    "[system...]": "the ID of the system to score",
  },
  flagsFirst: true,
  options: {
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
  },
  async run(options, config, ...rest) {
    const { allSystems, listOf, longestNgram, weight, gap, alpha, resamples, confidence, showItems } = options;
    const [system] = rest;
    const unread = rest.slice(system?.startsWith("-") ? 0 : 1);
    if (unread.length > 0) warn(`As in the script, flags count only before the configuration: ${unread.join(" ")}`);
    const format = listOf === undefined ? undefined : summaryFormat(listOf);
    if (listOf !== undefined && !format) throw new UsageError(`-z ${listOf} is no format. Give SPL, SEE or ISI.`);
    if (!format && !allSystems && system === undefined) {
      throw new UsageError("Name a system after the configuration, or add -a to score every system.");
    }
    const multiReference = options.formula === "B" ? "best" : "average";
    const counting = (["items", "tokens", "raw"] as const)[Number(options.counting)] ?? "items";
    const blocks = rouge155({
      evaluations: format ? await readListConfig(config, format, system ?? "X") : await readXmlConfig(config),
      system: allSystems ? undefined : system,
      measures: {
        longestNgram,
        lcs: !options.withoutLcs,
        weight,
        gap,
        skipKinds: options.onlySu ? ["SU"] : options.alsoSu ? ["S", "SU"] : ["S"],
      },
      settings: rougeSettings({ ...options, profile: "rouge155", multiReference }),
      report: { counting, alpha, resamples, confidence, showItems },
      warn,
    });
    for (const block of blocks) await print(block);
  },
});
