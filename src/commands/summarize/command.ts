import type { GenerationOptions } from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { labelled, type Observer } from "../../observer.ts";
import { type InputRecord, sourceOf, type Texts } from "../../records/record.ts";
import { printable } from "../../terminal/output.ts";
import { recordCommand } from "../command.ts";
import { SUMMARIZER } from "../common-options.ts";
import { type OnInput, type OnRecord, runAll, runOne } from "../task.ts";
import { describeSummarizing, type Summarized, writeSummary } from "./summarize.ts";

export interface SummarizeOptions extends GenerationOptions, Observer {}

const isSummarized = ({ summaryTokens }: InputRecord): boolean => Array.isArray(summaryTokens);

export const command = recordCommand({
  about: "write a summary, as Transformers would",
  options: SUMMARIZER,
  writes: { isResult: isSummarized, fields: { summaryTokens: isSummarized }, lists: ["summaryTokens"] },
  task: (options, models) => ({
    check: sourceOf,
    async start() {
      const model = await models.summarizer();
      return {
        description: describeSummarizing(model, options),
        work: (record, label) => writeSummary(model, record, { ...options, ...labelled(options, label) }),
      };
    },
  }),
  // One line for each record, so that the output lines up with the input.
  display: () => ({ format: ({ summary }) => printable(summary).replaceAll("\n", " ") || " ", placeholder: "" }),
});

/** Generates a summary as Transformers would, and returns the record with it. */
export const summarize: OnRecord<Summarizer, { source: Texts }, SummarizeOptions, Summarized> = (
  model,
  record,
  options,
) => runOne(command, record, { ...options, model });

/** Summarizes each record of an input in turn. A record that fails yields its error, and the rest go on. */
export const summarizeAll: OnInput<Summarizer, SummarizeOptions, Summarized> = (model, input, options) =>
  runAll(command, input, { ...options, model });
