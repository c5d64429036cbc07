// The commands that run a model, over many records.
import { option } from "../../errors.ts";
import type { Explanation } from "../../explain/explanation.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import type { Input } from "../../records/read.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import type { Outcome } from "../../runs/outcome.ts";
import { type BatchOptions, type BatchTask, labelled, recipeOf, runBatch } from "../run/batch.ts";
import { describeSummarizing, type Summarized, type SummarizeOptions, summarize } from "../summarize/summarize.ts";
import { explainRecord, prepareExplainer } from "./explain.ts";
import { checkExplainOptions, type ExplainOptions } from "./options.ts";

export type Load = () => Promise<Summarizer>;

/** Explains each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function explainAll(
  model: Summarizer,
  input: Input,
  options: ExplainOptions & BatchOptions = {},
): AsyncGenerator<Outcome<InputRecord & Explanation>> {
  return runBatch(
    input,
    explainTask(async () => model, options),
    options,
  );
}

/** Summarizes each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function summarizeAll(
  model: Summarizer,
  input: Input,
  options: SummarizeOptions & BatchOptions = {},
): AsyncGenerator<Outcome<InputRecord & Summarized>> {
  return runBatch(
    input,
    summarizeTask(async () => model, options),
    options,
  );
}

const GIVEN =
  "Explaining the given summary, not one that the model wrote. If that is the human reference, as in XSum's files, " +
  `add ${option("generate")} for the model's own.`;
const EARLIER = "Explaining the summary that came from an earlier run.";
const OWN = "Explaining the model's own summary.";

export function explainTask(load: Load, options: ExplainOptions): BatchTask<InputRecord & Explanation> {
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

export function summarizeTask(load: Load, options: SummarizeOptions): BatchTask<InputRecord & Summarized> {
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
