import type { Grounding } from "../../grounding/grounding.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { type BatchTask, type Load, labelled, recipeOf, underRules } from "../run/task.ts";
import { summaryRule } from "../run/whose-summary.ts";
import { type GroundOptions, groundRecord, prepareGrounder } from "./ground.ts";

export function createTask(load: Load, options: GroundOptions): BatchTask<InputRecord & Grounding> {
  const checkSummary = summaryRule(options);
  return {
    check: (record, terms) => [sourceOf(record), checkSummary(record, terms)],
    recipe: recipeOf("ground", options),
    async start(terms) {
      const grounder = await prepareGrounder(underRules(await load(), terms), options);
      return {
        description: grounder.description,
        work: async (record, label) => ({
          ...record,
          ...(await groundRecord(grounder, record, labelled(options, label))),
        }),
      };
    },
  };
}
