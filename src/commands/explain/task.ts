import { option } from "../../errors.ts";
import type { Cited } from "../../explain/citation/citations.ts";
import type { Explanation } from "../../explain/explanation.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { type BatchTask, type Load, labelled, recipeOf } from "../run/task.ts";
import { explainRecord, prepareExplainer } from "./explain.ts";
import { checkExplainOptions, type ExplainOptions } from "./options.ts";

const GIVEN =
  "Explaining the given summary, not one that the model wrote. If that is the human reference, as in XSum's files, " +
  `add ${option("generate")} for the model's own.`;
const EARLIER = "Explaining the summary that came from an earlier run.";
const OWN = "Explaining the model's own summary.";

export function createTask(load: Load, options: ExplainOptions): BatchTask<InputRecord & Explanation & Cited> {
  checkExplainOptions(options);
  const told = new Set<string>();
  return {
    check: sourceOf,
    recipe: recipeOf("explain", options),
    async start() {
      const explainer = await prepareExplainer(await load(), options);
      return {
        description: explainer.description,
        preview({ summary, summaryTokens, decisions }) {
          const given = summaryTokens || decisions ? EARLIER : GIVEN;
          const message = options.generate || summary === undefined ? OWN : given;
          if (!told.has(message)) options.onNote?.(message);
          told.add(message);
        },
        work: async (record, label) => ({
          ...record,
          ...(await explainRecord(explainer, record, labelled(options, label))),
        }),
      };
    },
  };
}
