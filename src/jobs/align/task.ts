import type { Alignment } from "../../align/alignment.ts";
import { methodsFor } from "../../align/methods.ts";
import { overridden } from "../../models/runtime/generation-settings.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { type BatchTask, type Load, labelled, recipeOf, underRules } from "../run/task.ts";
import { type AlignOptions, align, describeWith } from "./align.ts";

export function createTask(load: Load, options: AlignOptions): BatchTask<InputRecord & Alignment> {
  const { method = "combined", matrices = false, generate = false } = options;
  return {
    check: sourceOf,
    recipe: recipeOf("align run", options),
    async start(terms) {
      const model = underRules(await load(), terms);
      methodsFor(model, [method]);
      const generation = overridden(model.generation, options);
      return {
        description: describeWith(model, "align run", { method, matrices, generate, generation }),
        work: async (record, label) => ({
          ...(await align(model, { ...record, source: sourceOf(record) }, { ...options, ...labelled(options, label) })),
        }),
      };
    },
  };
}
