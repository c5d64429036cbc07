import type { Frame } from "../../models/frame.ts";
import { type GenerationOptions, overridden } from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, startTask, warn } from "../../observer.ts";
import { type Joined, sourceOf, type Texts, toRecord, withJoinedTexts } from "../../records/record.ts";
import { keptSummary } from "../../records/replaced-summary.ts";
import type { RunDescription } from "../../runs/manifest.ts";
import { cutPoint } from "../../scoring/tokens.ts";
import { identityOf, inputSettingsOf, signatureOf } from "../run/signature.ts";
import { staleFindings } from "../run/stale-findings.ts";

export interface SummarizeOptions extends GenerationOptions, Observer {}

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

/** Generates a summary as Transformers would, and returns the record with it. */
export async function summarize<Fields extends { source: Texts }>(
  model: Summarizer,
  record: Fields,
  options: SummarizeOptions = {},
): Promise<Omit<Fields, keyof Summarized> & Joined<Fields> & Summarized> {
  const input = toRecord(record);
  const source = sourceOf(input);
  const frame = model.frame(source);
  warnIfCut(frame, source, options);
  const summaryTokens = await model.generate(
    frame,
    overridden(model.generation, options),
    startTask(options, "summarizing"),
  );
  const { text } = model.tokenizer.decode(summaryTokens);
  return {
    ...withJoinedTexts(record),
    ...keptSummary(input, text),
    ...staleFindings(input, text),
    summary: text,
    summaryTokens,
    truncated: frame.truncated,
  };
}

export function warnIfCut(frame: Frame, source: string, observer: Observer): void {
  const seen = cutPoint(frame);
  if (seen === undefined) return;
  warn(
    observer,
    `The source was cut to ${frame.ids.length} tokens, which end at character ${seen} of ${source.length}.`,
  );
}

export function describeSummarizing(model: Summarizer, options: GenerationOptions): RunDescription {
  const settings = { ...inputSettingsOf(model), generation: overridden(model.generation, options) };
  const models = { summarizer: identityOf(model) };
  return { command: "summarize", signature: signatureOf("summarize", models, settings), settings, models };
}
