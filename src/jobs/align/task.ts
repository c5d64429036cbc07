import type { Alignment } from "../../align/alignment.ts";
import { methodsFor } from "../../align/methods.ts";
import { overridden } from "../../models/runtime/generation-settings.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { type BatchTask, type Load, labelled, recipeOf, underRules } from "../run/task.ts";
import { type AlignOptions, alignRecord, describeWith } from "./align.ts";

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
        async work(record, label) {
          const result = await alignRecord(model, record, { ...options, ...labelled(options, label) });
          return terms?.rules === 1 ? withUnreadOmitted(result) : result;
        },
      };
    },
  };
}

/** A run that the first release began lists unread words in `omitted` throughout. */
function withUnreadOmitted({ unreadWords = 0, ...result }: InputRecord & Alignment): InputRecord & Alignment {
  const unread = [...result.sourceWords.keys()].slice(result.sourceWords.length - unreadWords);
  return { ...result, omitted: [...result.omitted, ...unread] };
}
