import type { Checker } from "../../entailment/checker.ts";
import { UsageError } from "../../errors.ts";
import { warnerOf } from "../../observer.ts";
import { type Input, type InputRecord, sourceOf, summaryOf } from "../../records/record.ts";
import { SystemInputs, systemsOfFiles } from "../../records/systems.ts";
import { type Standings, standingsOf } from "../../report/review/standings.ts";
import { isReviewed } from "../../report/reviews.ts";
import { openRun } from "../../runs/open-run.ts";
import type { BatchOptions, Outcome } from "../../runs/task.ts";
import { recordCommand } from "../command.ts";
import { DRAFTING, JUDGING, MACHINE } from "../common-options.ts";
import { command as cover } from "../cover/command.ts";
import { FACT_OPTIONS, factTextsOf } from "../cover/fact-texts.ts";
import { checkSize } from "../ground/limits.ts";
import { CHECKER, COEFFICIENTS } from "../ground/options.ts";
import { writes as grounding } from "../ground/writes.ts";
import { judging } from "../judging.ts";
import { type Given, group, text, toggle } from "../options.ts";
import { ownedIf } from "../results.ts";
import { runAll } from "../task.ts";
import { reviewDisplay } from "./display.ts";
import { objectionsTo } from "./gate.ts";
import { checkInputs } from "./inputs.ts";
import { type Reviewed, startReviewing } from "./review.ts";
import { baselineIn, saveStandings, sheetKeeper } from "./sheet.ts";

const BASELINE = { baseline: text("the system to compare the others with (default: the first)", "<name>") };

export const command = recordCommand({
  about: "say which of several systems to ship, by support, coverage and ROUGE",
  arguments: { "<files...>": "one for each system, which is named for its file unless its records name one" },
  options: {
    ...BASELINE,
    failIfWorse: toggle("exit with 1 if a system is worse than the baseline, or there are too few sources to tell"),
    markdown: { ...toggle("print the verdict for a pull request"), conflicts: ["json", "csv", "corpus"] },
    corpus: { ...toggle("print the means and verdicts as one JSON object"), conflicts: ["json", "csv"] },
    ...JUDGING,
    ...DRAFTING,
    ...group("Checker", { ...CHECKER, ...COEFFICIENTS, ...FACT_OPTIONS }),
    ...MACHINE,
  },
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
  const all = runAll<InputRecord & Reviewed>(command, await checkInputs(inputs, options), {
    ...options,
    checker,
    onUnread,
  });
  for await (const outcome of all) {
    outcomes.push(outcome);
    if (outcome.result) keeper.enter(outcome.result);
    else keeper.enterFailure(outcome);
  }
  const sheet = keeper.sheet();
  const standings = standingsOf(sheet, baselineIn(sheet.systems, options.baseline));
  return { ...standings, objections: [...objectionsTo(standings), ...unread], outcomes };
}
