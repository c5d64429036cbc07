import { type InputRecord, sourceOf } from "../../records/record.ts";
import { type BatchTask, type Load, labelled, recipeOf } from "../run/task.ts";
import { describeSummarizing, type Summarized, type SummarizeOptions, summarize } from "./summarize.ts";

export function createTask(load: Load, options: SummarizeOptions): BatchTask<InputRecord & Summarized> {
  return {
    check: sourceOf,
    recipe: recipeOf("summarize", options),
    async start() {
      const model = await load();
      return {
        description: describeSummarizing(model, options),
        work: async (record, label) => ({
          ...record,
          ...(await summarize(
            model,
            { ...record, source: sourceOf(record) },
            { ...options, ...labelled(options, label) },
          )),
        }),
      };
    },
  };
}
