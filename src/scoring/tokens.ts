// A source and a summary as a model's tokens.
import type { PlacedToken } from "../checkpoint/tokenizer.ts";
import { SumscopeError } from "../errors.ts";
import type { CanScore } from "../models/capabilities.ts";
import type { Frame } from "../models/frame.ts";

/** The ids that a model wrote are kept if they still spell the text, which alone may be tokenized differently. */
export function tokenizeSummary(model: CanScore, text: string, writtenIds?: unknown): PlacedToken[] {
  const { name, tokenizer, maxSummaryTokens: most } = model;
  const written = Array.isArray(writtenIds) && writtenIds.every(Number.isInteger) && tokenizer.decode(writtenIds);
  const tokens = written && written.text === text ? written.tokens : tokenizer.encode(text);
  if (tokens.length <= most) return tokens;
  throw new SumscopeError(`The summary has ${tokens.length} tokens, and ${name} can score ${most}. Shorten it.`);
}

export function nonEmptySummary(tokens: PlacedToken[]): PlacedToken[] {
  if (tokens.length > 0) return tokens;
  throw new SumscopeError("The summary is empty: it holds nothing that the model can read.");
}

export function nonEmptySource(frame: Frame): Frame {
  if (frame.content.start < frame.content.end) return frame;
  throw new SumscopeError("The source is empty: it holds nothing that the model can read.");
}

/** The offset in the source at which the model stops reading, if it stops early. */
export function cutPoint({ truncated, offsets, content }: Frame): number | undefined {
  return truncated ? (offsets[content.end - 1]?.end ?? 0) : undefined;
}
