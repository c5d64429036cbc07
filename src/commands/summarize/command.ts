import type { GenerationOptions } from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { labelled, type Observer } from "../../observer.ts";
import { type Input, type InputRecord, type Joined, sourceOf, type Texts } from "../../records/record.ts";
import type { BatchOptions, Outcome } from "../../runs/task.ts";
import { printable } from "../../terminal/output.ts";
import { recordCommand } from "../command.ts";
import { SUMMARIZER } from "../common-options.ts";
import { runAll, runOne } from "../task.ts";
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
export function summarize<Fields extends { source: Texts }>(
  model: Summarizer,
  record: Fields,
  options: SummarizeOptions = {},
): Promise<Omit<Fields, keyof Summarized> & Joined<Fields> & Summarized> {
  return runOne(command, record, { ...options, model });
}

/** Summarizes each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function summarizeAll(
  model: Summarizer,
  input: Input,
  options: SummarizeOptions & BatchOptions = {},
): AsyncGenerator<Outcome<InputRecord & Summarized>> {
  return runAll(command, input, { ...options, model });
}
