import type { Checker } from "../../entailment/checker.ts";
import { option, UsageError } from "../../errors.ts";
import { warnerOf } from "../../observer.ts";
import { checkSize } from "../../records/limits.ts";
import { quietly } from "../../records/read.ts";
import { findLabel, type Input, type InputRecord, sourceOf, summaryOf } from "../../records/record.ts";
import { isLive, readInput, SystemInputs, systemsOfFiles } from "../../records/whole-input.ts";
import { MEASURES, type Row } from "../../report/review/scoresheet.ts";
import type { Standings } from "../../report/review/standings.ts";
import { headlinesOf } from "../../report/review/wording.ts";
import { isReviewed } from "../../report/reviews.ts";
import type { Gate } from "../../runs/gate.ts";
import { openRun } from "../../runs/open-run.ts";
import type { BatchOptions, Outcome } from "../../runs/task.ts";
import { note, print } from "../../terminal/output.ts";
import { type Display, ownedIf, recordCommand } from "../command.ts";
import { DRAFTING, JUDGING, type LONG_RUNS, MACHINE, type OUTPUT } from "../common-options.ts";
import { command as cover } from "../cover/command.ts";
import { FACT_OPTIONS, factTextsOf } from "../cover/fact-texts.ts";
import { CHECKER, COEFFICIENTS } from "../ground/options.ts";
import { writes as grounding } from "../ground/writes.ts";
import { judging } from "../judging.ts";
import { type Given, group, text, toggle } from "../options.ts";
import { runAll } from "../task.ts";
import { type Reviewed, startReviewing } from "./review.ts";
import { baselineIn, saveStandings, sheetKeeper, standingsIn } from "./sheet.ts";
import { type Fault, faultIn, formatReview, MARKDOWN, TERMINAL } from "./text.ts";

const BASELINE = { baseline: text("the system to compare the others with (default: the first)", "<name>") };

const OPTIONS = {
  ...BASELINE,
  failIfWorse: toggle("exit with 1 if a system is worse than the baseline, or there are too few sources to tell"),
  markdown: { ...toggle("print the verdict for a pull request"), conflicts: ["json", "csv", "corpus"] },
  corpus: { ...toggle("print the means and verdicts as one JSON object"), conflicts: ["json", "csv"] },
  ...JUDGING,
  ...DRAFTING,
  ...group("Checker", { ...CHECKER, ...COEFFICIENTS, ...FACT_OPTIONS }),
  ...MACHINE,
};

export const command = recordCommand({
  about: "say which of several systems to ship, by support, coverage and ROUGE",
  arguments: { "<files...>": "one for each system, which is named for its file unless its records name one" },
  options: OPTIONS,
  writes: {
    isResult: isReviewed,
    fields: {
      ...grounding.fields,
      ...cover.writes?.fields,
      ...ownedIf(isReviewed, ["length", "copying"]),
      risk: (record) => isReviewed(record) || grounding.isResult(record),
    },
    // Its results are those of `ground` and `cover` too, which convert the offsets.
    offsets: () => ({}),
    usualRows: "summary",
  },
  report: () => import("../ground/report.ts"),
  input: (files, options) => checkInputs(systemsOfFiles(files), options),
  task: (options, models) => ({
    textField: "summary",
    check: (record) => [summaryOf(record), sourceOf(record), checkSize(record), factTextsOf(record, options)],
    async start() {
      const judged = await judging(options, ["claims", "facts"]);
      const job = judged(await startReviewing(options, models));
      return { ...job, save: (folder) => saveStandings(openRun(folder), options.baseline, warnerOf(options)) };
    },
  }),
  display: reviewDisplay,
  merged: (run, shard) => saveStandings(run, (shard.analysis("corpus") as Partial<Standings>)?.baseline, warnerOf({})),
});

export interface ReviewOptions
  extends Given<typeof BASELINE & typeof COEFFICIENTS & typeof FACT_OPTIONS & typeof JUDGING & typeof DRAFTING>,
    Omit<BatchOptions, "shard"> {}

export interface Review extends Standings {
  /** Why `failIfWorse` would fail. There are none if it would pass. */
  objections: string[];
  outcomes: Outcome<InputRecord & Reviewed>[];
}

/** Checks each system's summaries, and compares them with the baseline's. Give files, or an input for each name. */
export async function review(
  checker: Checker,
  systems: readonly string[] | Record<string, Input>,
  options: ReviewOptions = {},
): Promise<Review> {
  if (typeof systems !== "object" || Object.keys(systems).length === 0)
    throw new UsageError('Give a list of files, or the inputs by name, such as { old: "old.jsonl", new: records }.');
  const inputs = Array.isArray(systems) ? systemsOfFiles(systems) : new SystemInputs(Object.entries(systems));
  const [keeper, outcomes] = [sheetKeeper(), [] as Review["outcomes"]];
  const unread: string[] = [];
  const onUnread = (message: string): unknown => unread.push(message);
  await checkInputs(inputs, options);
  for await (const outcome of runAll<InputRecord & Reviewed>(command, inputs, { ...options, checker, onUnread })) {
    outcomes.push(outcome);
    if (outcome.result) keeper.enter(outcome.result);
    else keeper.enterFailure(outcome);
  }
  const standings = standingsIn(keeper.sheet(), options.baseline);
  return { ...standings, objections: [...objectionsTo(standings), ...unread], outcomes };
}

/** Finds a missing file or a misspelt baseline before a model loads, if the inputs can be read twice. */
async function checkInputs(inputs: SystemInputs, options: BatchOptions & { baseline?: string }): Promise<SystemInputs> {
  if (isLive(inputs, options)) return inputs;
  const systems = new Set<string>();
  const reading = quietly({ ...options, textField: "summary" });
  for await (const entry of readInput(inputs, reading)) systems.add(findLabel(entry.record ?? entry, "system") ?? "");
  systems.delete("");
  baselineIn([...systems], options.baseline);
  return inputs;
}

function reviewDisplay(options: Given<typeof OPTIONS & typeof OUTPUT & typeof LONG_RUNS>): Display<object> {
  const keeper = sheetKeeper();
  const faults = new Map<Row, Fault | undefined>();
  const isShard = options.shard !== undefined && !options.shard.endsWith("/1");
  const conclusion = (): Standings => standingsIn(keeper.sheet(), options.baseline);

  async function printWhole(): Promise<void> {
    if (isShard) return note(oneShard());
    if (options.corpus) return print(JSON.stringify(conclusion()));
    await print(formatReview(conclusion(), keeper.sheet(), faults, options.markdown ? MARKDOWN : TERMINAL));
  }
  const unread: string[] = [];
  const gate: Gate<object> = {
    check() {},
    onUnread: (message) => unread.push(message),
    objection: () => (isShard ? oneShard() : [...objectionsTo(conclusion()), ...unread].join("\n") || undefined),
  };
  return {
    gather: (result) => faults.set(keeper.enter(result as InputRecord), faultIn(result as InputRecord)),
    gatherFailure: keeper.enterFailure,
    gate: options.failIfWorse ? gate : undefined,
    printWhole: options.json || options.csv ? undefined : printWhole,
  };
}

const oneShard = (): string =>
  `A shard has no verdict. Merge the shards, and repeat the command on that folder without ${option("shard")}.`;

/** Why a review does not pass. It passes only if every system was compared with the baseline on everything. */
export function objectionsTo(standings: Standings): string[] {
  const { systems, comparisons, baseline } = standings;
  if (systems.length < 2) return [`There is no other system to compare with ${baseline}. Give each a file and a name.`];
  if (comparisons.length === 0) return ["No summary was checked."];

  const failing = comparisons.filter(({ verdict }) => verdict === "worse" || verdict === "too-few");
  // Zeros for what the baseline lacks would hide a system that is worse on the rest.
  const incomplete = systems.flatMap(({ system, failed, missing }) =>
    failed + missing > 0 ? `${system} has no checked summary of ${failed + missing} source(s).` : [],
  );
  const uneven = standings.unevenMeasures.map(
    (measure) =>
      `On some sources, only some systems' records allow ${MEASURES[measure].label}. ` +
      `Give all the same key facts and references, as with ${option("join")}.`,
  );
  return [...headlinesOf({ ...standings, comparisons: failing }), ...incomplete, ...uneven];
}
