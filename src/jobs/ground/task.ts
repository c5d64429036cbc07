import type { Grounding } from "../../grounding/grounding.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { type BatchTask, type Load, labelled, recipeOf } from "../run/task.ts";
import { summaryRule } from "../run/whose-summary.ts";
import { type GroundOptions, groundRecord, prepareGrounder } from "./ground.ts";

export function createTask(load: Load, options: GroundOptions): BatchTask<InputRecord & Grounding> {
  const checkSummary = summaryRule(options);
  return {
    check: (record, terms) => [sourceOf(record), checkSummary(record, terms)],
    recipe: recipeOf("ground", options),
    async start() {
      const grounder = await prepareGrounder(await load(), options);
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
