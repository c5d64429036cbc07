import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Checker, isChecker } from "../../entailment/checker.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import { type CheckedSummary, DOUBTFUL, type Grounding, isChecked } from "../../grounding/grounding.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { labelled } from "../../observer.ts";
import { checkSize } from "../../records/limits.ts";
import {
  findReferences,
  type Input,
  type InputRecord,
  type Sourced,
  sourceOf,
  summaryWasNull,
  unreadTexts,
  withSystem,
} from "../../records/record.ts";
import { gateOn } from "../../runs/gate.ts";
import { openRun } from "../../runs/open-run.ts";
import { totalsOf } from "../../terminal/format.ts";
import { recordCommand } from "../command.ts";
import { JUDGING, SUMMARIZER } from "../common-options.ts";
import { judging } from "../judging.ts";
import { share } from "../options.ts";
import { type OnInput, type OnRecord, runAll, runOne } from "../task.ts";
import { checkerGrounder, checkerOfCoefficients, groundRecord, summarizerGrounder, usesChecker } from "./grounder.ts";
import { CHECKER, type CheckOptions, type GroundOptions, METHOD, OPTIONS } from "./options.ts";
import { CLAIMS_KEY, formatChecked, formatGrounding, KEY } from "./text.ts";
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

/**
 * Gives each word of a record's summary a risk of being unsupported, and with a checker each claim a verdict and its
 * evidence. Without a summary, a summarizer writes one.
 */
export const ground: OnRecord<Checker, Sourced, CheckOptions, CheckedSummary> &
  OnRecord<Summarizer, Sourced, GroundOptions, Grounding> = (
  model: Checker | Summarizer,
  record: object,
  options?: object,
) => runOne<never>(command, record, { ...options, ...choiceOf(model) });

/** Grounds each record of an input in turn. A record that fails yields its error, and the rest go on. */
export const groundAll: OnInput<Checker, CheckOptions, CheckedSummary> & OnInput<Summarizer, GroundOptions, Grounding> =
  (model: Checker | Summarizer, input: Input, options?: object) =>
    runAll<never>(command, input, { ...options, ...choiceOf(model) });

/**
 * Returns the check for each record of one input, which must see the very objects that `toRecord` gave. A gate must not
 * pass on the model's summary where the user's may have been meant, so under one any doubt stops the run.
 */
function summaryRule({ generate, onNote }: GroundOptions, gated: boolean): (record: InputRecord) => void {
  const orGenerate = `or add ${option("generate")} to check the model's own.`;
  const seen = { given: false, written: false };

  return (record) => {
    if (generate) return;
    if (summaryWasNull(record)) {
      throw new SumscopeError(`The summary is null, so there is nothing to check. Give one, ${orGenerate}`);
    }
    const writes = record.summary === undefined;
    const advice = writes ? adviceOn(record) : undefined;
    if (gated && advice) throw new UsageError(`The record has no summary. ${advice}, ${orGenerate}`);
    if (writes && !seen.written) {
      onNote?.(`Checking the model's own summary where a record has none.${advice ? ` ${advice}.` : ""}`);
    }
    seen[writes ? "written" : "given"] = true;
    if (gated && seen.given && seen.written) {
      throw new UsageError(`Some records have a summary and others none. Give one for each, ${orGenerate}`);
    }
  };
}

/** A column such as `target` is read as the reference, and may yet be the summary that was meant. */
function adviceOn(record: InputRecord): string | undefined {
  const columns = unreadTexts(record);
  if (columns.length > 0) {
    const field = option("fields", { summary: columns.length > 1 ? "COLUMN" : columns[0] });
    return `If ${columns.map((column) => `"${column}"`).join(" or ")} holds the summary, name it with ${field}`;
  }
  const field = option("fields", { summary: "COLUMN" });
  return findReferences(record) && `If its reference is the summary, name that column with ${field}`;
}
