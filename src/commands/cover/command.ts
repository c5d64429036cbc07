import { type Coverage, isCovered, lengthOf, omittedOf } from "../../coverage/coverage.ts";
import type { Checker } from "../../entailment/checker.ts";
import { UsageError } from "../../errors.ts";
import { labelled, warnerOf } from "../../observer.ts";
import { checkSize } from "../../records/limits.ts";
import { slicerOf } from "../../records/offsets.ts";
import { summaryOf, type Texts, withSystem } from "../../records/record.ts";
import { gateOn } from "../../runs/gate.ts";
import { totalsOf } from "../../terminal/format.ts";
import { type FlatRow, ownedIf, recordCommand } from "../command.ts";
import { DRAFTING, JUDGING, MACHINE } from "../common-options.ts";
import { CHECKER } from "../ground/options.ts";
import { judging } from "../judging.ts";
import { share } from "../options.ts";
import { type OnInput, type OnRecord, runAll, runOne } from "../task.ts";
import { type CoverOptions, createCoverer, describeCovering } from "./cover.ts";
import { FACT_OPTIONS, factTextsOf, mixtureWatch } from "./fact-texts.ts";
import { formatCoverage, KEY } from "./text.ts";

export const command = recordCommand({
  about: "list the facts that matter, and which of them a summary leaves out",
  options: {
    ...FACT_OPTIONS,
    failBelow: share("exit with 1 if any summary's coverage is lower"),
    ...CHECKER,
    ...JUDGING,
    ...DRAFTING,
    ...MACHINE,
  },
  writes: {
    isResult: isCovered,
    fields: ownedIf(isCovered, ["coverage", "factsFrom", "facts"]),
    offsets: () => ({ summary: ["facts.evidence", "facts.checker.evidence"] }),
    rows: { fact: factRows },
    totals: ({ summary, facts }: Coverage & { summary: string }) => ({
      summaryLength: lengthOf(summary),
      omittedFacts: omittedOf(facts).map(({ text }) => text),
    }),
  },
  report: () => import("../ground/report.ts"),
  task(options, models) {
    const watch = mixtureWatch(options.failBelow === undefined ? warnerOf(options) : stop);
    return {
      check: (record) => [summaryOf(record), checkSize(record), watch(factTextsOf(record, options).factsFrom)],
      async start() {
        const judged = await judging(options, ["facts"]);
        const checker = await models.checker();
        const coverRecord = createCoverer(checker, options);
        return judged({
          description: describeCovering(checker, options),
          work: (record, label) => coverRecord(record, labelled(options, label)),
        });
      },
    };
  },
  display({ failBelow }) {
    const totals = totalsOf<Coverage>(({ facts }) => ({ facts: facts.length, omitted: omittedOf(facts).length }));
    return {
      gate: gateOn("coverage", "below", failBelow),
      gather: totals.add,
      format: (result, label) => formatCoverage(result, withSystem(label, result)),
      conclude: () => `${KEY}\n\n${totals.format()}`,
    };
  },
});

function stop(message: string): never {
  throw new UsageError(message);
}

function factRows(result: Coverage & { summary: string }): FlatRow[] {
  const [slice, omitted] = [slicerOf(result, result.summary), omittedOf(result.facts)];
  return result.facts.map((own, fact) => ({
    fact,
    omitted: omitted.includes(own),
    ...own,
    evidence: own.evidence.map(({ start, end }) => slice(start, end)).join(" … "),
  }));
}

/** Lists the facts that matter, from the record's `keyFacts`, references or source, and which its summary holds. */
export const cover: OnRecord<Checker, { summary: Texts }, CoverOptions, Coverage> = (checker, record, options) =>
  runOne(command, record, { ...options, checker });

/** Covers each record of an input in turn. A record that fails yields its error, and the rest go on. */
export const coverAll: OnInput<Checker, CoverOptions, Coverage> = (checker, input, options) =>
  runAll(command, input, { ...options, checker });
