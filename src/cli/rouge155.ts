import { type Command, InvalidArgumentError } from "commander";
import { rouge155 } from "../commands/rouge155/rouge155.ts";
import { UsageError } from "../errors.ts";
import { rougeSettings } from "../quality/rouge/settings.ts";
import { readListConfig, readXmlConfig } from "../records/rouge-config.ts";
import { type SummaryFormat, summaryFormat } from "../records/rouge-summaries.ts";
import { MOST_RESAMPLES } from "../stats/bootstrap.ts";
import { finiteNumber, wholeNumber } from "./flags.ts";
import { print, warn } from "./terminal.ts";

/** The Perl script's flags, by their letters. */
interface Flags {
  a?: boolean;
  b?: number;
  c: string;
  d?: boolean;
  f: string;
  l?: number;
  m?: boolean;
  n?: number;
  p: number;
  r: number;
  s?: boolean;
  t: string;
  u?: boolean;
  U?: boolean;
  w?: string;
  x?: boolean;
  z?: SummaryFormat;
  skipGap?: string;
  exceptions: boolean;
}

export function define(command: Command): void {
  command
    .description("Stand in for ROUGE-1.5.5.pl: the same flags, files and output.")
    .argument("<config>", "an XML configuration, or with -z a list of files")
    .argument("[system]", "the ID of the system to score")
    .passThroughOptions()
    .allowExcessArguments()
    .option("-a", "score every system")
    .option("-n <n>", "compute ROUGE-1 to ROUGE-n", wholeNumber(0))
    .option("-x", "leave out ROUGE-L")
    .option(
      "-w <weight>",
      "compute ROUGE-W, usually with 1.2",
      asTyped("above 0", (weight) => weight > 0),
    )
    .option("-2, --skip-gap <gap>", "compute ROUGE-S; -1 for any gap", asTyped("that is whole", Number.isInteger))
    .option("-u", "compute ROUGE-SU in place of ROUGE-S")
    .option("-U", "compute both ROUGE-S and ROUGE-SU")
    .option("-m", "stem")
    .option("-s", "remove stop words")
    .option("-l <words>", "cut summaries and references to so many words", wholeNumber(0))
    .option("-b <bytes>", "cut summaries and references to so many bytes", wholeNumber(0))
    .option("-f <A|B>", "pool the references (A) or keep the best (B)", "A")
    .option("-p <alpha>", "the weight of precision in F", (value) => Number(alpha(value)), 0.5)
    .option("-t <0|1|2>", "average over items (0) or tokens (1), or print raw counts (2)", "0")
    .option(
      "-c <percent>",
      "confidence of the intervals",
      asTyped("from 0 to 100", (c) => c >= 0 && c <= 100),
      "95",
    )
    .option("-r <n>", "bootstrap resamples", wholeNumber(1, MOST_RESAMPLES), 1000)
    .option("-d", "also print each item's scores")
    .option("-z <format>", "the configuration is a list of SPL, SEE or ISI files", format)
    .option("-e <folder>", "accepted and not needed: the word lists are built in")
    .option("-v", "accepted, but the script's debugging output is not printed")
    .option("--no-exceptions", "stem without WordNet's irregular forms, as broken installs of the script do")
    .addHelpText("after", "\nThe script's -3 (Basic Elements) and -M are not supported.")
    .action(run);
}

/** Checks a number but keeps its spelling, which the output repeats. */
function asTyped(range: string, accepts: (value: number) => boolean): (value: string) => string {
  return (value) => {
    if (accepts(finiteNumber(value))) return value;
    throw new InvalidArgumentError(`Give a number ${range}.`);
  };
}

const alpha = asTyped("from 0 to 1", (value) => value >= 0 && value <= 1);

function format(name: string): SummaryFormat {
  const known = summaryFormat(name);
  if (known) return known;
  throw new InvalidArgumentError("Give SPL, SEE or ISI.");
}

async function run(config: string, system: string | undefined, flags: Flags, { args }: Command): Promise<void> {
  const unread = args.slice(system?.startsWith("-") ? 1 : 2);
  if (unread.length > 0) warn(`As in the script, flags count only before the configuration: ${unread.join(" ")}`);
  if (!flags.z && !flags.a && system === undefined) {
    throw new UsageError("Name a system after the configuration, or add -a to score every system.");
  }
  const settings = rougeSettings({
    stem: flags.m ?? false,
    exceptions: flags.exceptions,
    removeStopwords: flags.s,
    maxWords: flags.l,
    maxBytes: flags.b,
    multiReference: flags.f === "B" ? "best" : "average",
  });
  const blocks = rouge155({
    evaluations: flags.z ? await readListConfig(config, flags.z, system ?? "X") : await readXmlConfig(config),
    system: flags.a ? undefined : system,
    measures: {
      longestNgram: flags.n ?? 0,
      lcs: !flags.x,
      weight: flags.w,
      gap: flags.skipGap,
      skipKinds: flags.u ? ["SU"] : flags.U ? ["S", "SU"] : ["S"],
    },
    settings,
    report: {
      counting: Number(flags.t) === 1 ? "tokens" : Number(flags.t) === 2 ? "raw" : "items",
      alpha: flags.p,
      resamples: flags.r,
      confidence: flags.c,
      showItems: flags.d ?? false,
    },
    warn,
  });
  for (const block of blocks) await print(block);
}
