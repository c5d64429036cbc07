import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Checker, isChecker } from "../../entailment/checker.ts";
import { option, UsageError } from "../../errors.ts";
import { type CheckedSummary, DOUBTFUL, type Grounding, isChecked } from "../../grounding/grounding.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { labelled } from "../../observer.ts";
import { type Input, type InputRecord, type Joined, sourceOf, type Texts, withSystem } from "../../records/record.ts";
import { gateOn } from "../../runs/gate.ts";
import { openRun } from "../../runs/open-run.ts";
import type { BatchOptions, Outcome } from "../../runs/task.ts";
import { totalsOf } from "../../terminal/totals.ts";
import { recordCommand } from "../command.ts";
import { JUDGING, SUMMARIZER } from "../common-options.ts";
import { judging } from "../judging.ts";
import { share } from "../options.ts";
import { runAll, runOne } from "../task.ts";
import { checkerGrounder } from "./by-checker.ts";
import { summarizerGrounder } from "./by-summarizer.ts";
import { CLAIMS_KEY, formatChecked } from "./claims-text.ts";
import { groundRecord } from "./grounder.ts";
import { checkSize } from "./limits.ts";
import { checkerOfCoefficients, usesChecker } from "./method.ts";
import { CHECKER, type CheckOptions, type GroundOptions, METHOD, OPTIONS } from "./options.ts";
import { summaryRule } from "./whose-summary.ts";
import { formatGrounding, KEY } from "./words-text.ts";
import { writes } from "./writes.ts";

export const command = recordCommand({
  about: "check each claim and word of a summary against its source, with evidence",
  options: {
    failAbove: share("exit with 1 if any summary's risk is higher"),
    ...CHECKER,
    ...METHOD,
    ...OPTIONS,
    ...JUDGING,
    ...SUMMARIZER,
  },
  writes,
  report: () => import("./report.ts"),
  task(options, models) {
    const byChecker = usesChecker(options);
    if (byChecker) refuseRunOfLikelihoods(options.out);
    const stray = (["checker", "verdicts", "judge"] as const).find((name) => !byChecker && options[name] !== undefined);
    if (stray)
      throw new UsageError(`The method likelihood uses no checker. Drop ${option(stray)} or ${option("method")}.`);
    const checkSummary = summaryRule(options, options.failAbove !== undefined);
    return {
      check: (record) => [sourceOf(record), checkSize(record), checkSummary(record)],
      async start() {
        const judged = await judging(options, byChecker ? ["claims"] : []);
        const grounder = byChecker
          ? await checkerGrounder(await models.checker(checkerOfCoefficients(options)), options, models)
          : await summarizerGrounder(await models.summarizer(), options);
        return judged({
          description: grounder.description,
          work: (record, label) => groundRecord(grounder, record, labelled(options, label)),
        });
      },
    };
  },
  display(options) {
    const totals = totalsOf(failuresIn);
    return {
      gate: gateOn("risk", "above", options.failAbove),
      gather: totals.add,
      format(result, id) {
        const label = withSystem(id, result);
        return isChecked(result) ? formatChecked(result, label) : formatGrounding(result, label);
      },
      conclude: () => `${usesChecker(options) ? CLAIMS_KEY : KEY}\n\n${totals.format()}`,
    };
  },
});

function failuresIn(result: Grounding): Record<string, number> {
  const ofSummary = { [`above ${DOUBTFUL}`]: Number(result.risk > DOUBTFUL) };
  if (!isChecked(result)) return ofSummary;
  const failed = result.claims.filter(({ verdict }) => verdict !== "supported");
  return { ...ofSummary, claims: result.claims.length, "failed claims": failed.length };
}

/** It would be refused later too, but only after a download, and without the way to go on. */
function refuseRunOfLikelihoods(out: string | undefined): void {
  if (out === undefined || !existsSync(join(out, "manifest.json"))) return;
  const { command, models } = openRun(out).manifest;
  if (command !== "ground" || models?.checker) return;
  throw new UsageError(
    `${out} holds another run, by a summarizer's likelihoods. To go on with it, add ${option("method", "likelihood")}. ` +
      `To use the checker, name a new folder for ${option("out")}.`,
  );
}

const choiceOf = (model: Checker | Summarizer): object =>
  isChecker(model) ? { checker: model, method: "entailment" } : { model, method: "likelihood" };

/** Gives each claim of a record's summary a verdict and its evidence, and each word a risk of being unsupported. */
export function ground<Fields extends { source: Texts; summary?: Texts }>(
  checker: Checker,
  record: Fields,
  options?: CheckOptions,
): Promise<Omit<Fields, keyof CheckedSummary> & Joined<Fields> & CheckedSummary>;
/** Gives each word of a record's summary a risk of being unsupported. Without a summary, the model writes one. */
export function ground<Fields extends { source: Texts; summary?: Texts }>(
  model: Summarizer,
  record: Fields,
  options?: GroundOptions,
): Promise<Omit<Fields, keyof Grounding> & Joined<Fields> & Grounding>;
export function ground(model: Checker | Summarizer, record: object, options: CheckOptions = {}): Promise<object> {
  return runOne(command, record, { ...options, ...choiceOf(model) });
}

/** Grounds each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function groundAll(
  checker: Checker,
  input: Input,
  options?: CheckOptions & BatchOptions,
): AsyncGenerator<Outcome<InputRecord & CheckedSummary>>;
export function groundAll(
  model: Summarizer,
  input: Input,
  options?: GroundOptions & BatchOptions,
): AsyncGenerator<Outcome<InputRecord & Grounding>>;
export function groundAll(
  model: Checker | Summarizer,
  input: Input,
  options: CheckOptions & BatchOptions = {},
): AsyncGenerator<Outcome<InputRecord & Grounding>> {
  return runAll(command, input, { ...options, ...choiceOf(model) });
}
