import { type Checker, loadChecker } from "../../entailment/checker.ts";
import type { Grounding } from "../../grounding/grounding.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { type BatchTask, type Load, labelled, recipeOf } from "../run/task.ts";
import { summaryRule } from "../run/whose-summary.ts";
import { type CheckOptions, checkerGrounder } from "./by-checker.ts";
import { summarizerGrounder } from "./by-summarizer.ts";
import { groundRecord } from "./grounder.ts";

export interface GroundTaskOptions extends CheckOptions {
  /** A name is loaded and freed by the task. Without a checker, the risks come from the summarizer. */
  checker?: string | Checker;
}

export function createTask(load: Load, options: GroundTaskOptions): BatchTask<InputRecord & Grounding> {
  const checkSummary = summaryRule(options);
  return {
    check: (record, terms) => [sourceOf(record), checkSummary(record, terms)],
    recipe: recipeOf("ground", options),
    async start() {
      const checker =
        typeof options.checker === "string" ? await loadChecker(options.checker, options) : options.checker;
      const grounder = await (checker ? checkerGrounder(checker, options) : summarizerGrounder(await load(), options));
      return {
        description: grounder.description,
        work: async (record, label) => ({
          ...record,
          ...(await groundRecord(grounder, record, labelled(options, label))),
        }),
        async dispose() {
          await grounder.dispose?.();
          if (checker !== options.checker) await checker?.dispose();
        },
      };
    },
  };
}
