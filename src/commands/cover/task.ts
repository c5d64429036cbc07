import type { Coverage } from "../../coverage/coverage.ts";
import { type Checker, type CheckerOptions, loadChecker } from "../../entailment/checker.ts";
import { summaryOf } from "../../records/fields.ts";
import type { InputRecord } from "../../records/record.ts";
import { type BatchTask, labelled, recipeOf } from "../run/task.ts";
import { type CoverOptions, createCoverer, describeCovering, withCoverage } from "./cover.ts";
import { factTextsOf, mixtureWatch } from "./fact-texts.ts";

export interface CoverTaskOptions extends CoverOptions, CheckerOptions {
  /** A name is loaded and freed by the task. */
  checker?: string | Checker;
}

/** The first argument would load a summarizer, and `cover` uses none. */
export function createTask(_: unknown, options: CoverTaskOptions): BatchTask<InputRecord & Coverage> {
  const { checker: given } = options;
  const named = typeof given === "object" && { checker: given.name, precision: given.precision };
  return {
    check: (record) => [summaryOf(record), factTextsOf(record, options)],
    recipe: recipeOf("cover", { ...options, ...named }),
    async start() {
      const checker = typeof given === "object" ? given : await loadChecker(given, options);
      const coverRecord = createCoverer(checker, options);
      const watch = mixtureWatch(options);
      return {
        description: describeCovering(checker, options),
        work: async (record, label) => withCoverage(record, await coverRecord(record, labelled(options, label))),
        gather: (result) => watch(result.factsFrom),
        async dispose() {
          if (checker !== given) await checker.dispose();
        },
      };
    },
  };
}
