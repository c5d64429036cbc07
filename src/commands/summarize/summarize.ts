import type { Frame } from "../../models/frame.ts";
import type { GenerationOptions } from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, startTask, warn } from "../../observer.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { keptSummary } from "../../records/replaced-summary.ts";
import { describeRun, type RunDescription } from "../../runs/manifest.ts";
import { cutPoint } from "../../scoring/tokens.ts";
import { overridden } from "../common-options.ts";
import { inputSettingsOf } from "../models.ts";

export interface Summarized {
  source: string;
  summary: string;
  /** The ids that the model wrote. `explain` uses them, since the text alone may be tokenized differently. */
  summaryTokens: number[];
  /** The summary that the record had, if any. Its `human` and `scores` become `givenHuman` and `givenScores`. */
  givenSummary?: string;
  /** Whether the model saw less than the whole source. */
  truncated: boolean;
}

/** The fields that a generated summary adds to a record. */
export async function writeSummary(
  model: Summarizer,
  record: InputRecord,
  options: GenerationOptions & Observer,
): Promise<Omit<Summarized, "source">> {
  const source = sourceOf(record);
  const frame = model.frame(source);
  warnIfCut(frame, source, options);
  const generation = overridden(model.generation, options);
  const summaryTokens = await model.generate(frame, generation, startTask(options, "summarizing"));
  const { text } = model.tokenizer.decode(summaryTokens);
  return { ...keptSummary(record, text), summary: text, summaryTokens, truncated: frame.truncated };
}

export function warnIfCut(frame: Frame, source: string, observer: Observer): void {
  const seen = cutPoint(frame);
  if (seen === undefined) return;
  const tokens = frame.ids.length;
  warn(observer, `The source was cut to ${tokens} tokens, which end at character ${seen} of ${source.length}.`);
}

export function describeSummarizing(model: Summarizer, options: GenerationOptions): RunDescription {
  const settings = { ...inputSettingsOf(model), generation: overridden(model.generation, options) };
  return describeRun("summarize", { summarizer: model }, settings);
}
