// Parts of a summary that a user asks about: a span as a whole, or one choice of words against another.
import type { Tokenizer } from "../checkpoint/tokenizer.ts";
import { SumscopeError } from "../errors.ts";
import type { Objective } from "../models/capabilities.ts";
import type { Span } from "../text/span.ts";
import type { Focus, FocusRequest } from "./explanation.ts";
import type { Summary } from "./summary.ts";

export function resolveFocus(
  request: FocusRequest,
  summary: Summary,
  tokenizer: Tokenizer,
): { focus: Focus; objective: Objective } {
  const { start, end } = locate(request, summary.text);
  const { against } = request;
  const text = summary.text.slice(start, end);
  const terms = summary.tokens
    .map((token, step) => ({ ...token, step }))
    .filter((token) => token.end > start && token.start < end)
    .map(({ id, step }) => ({ step, token: id, weight: 1 }));
  if (terms.length === 0) throw new SumscopeError(`"${text}" holds no token of the summary.`);
  const objective = against === undefined ? terms : contrast(summary, { start, end }, against, tokenizer);
  return { focus: { text, start, end, ...(against !== undefined && { against }) }, objective };
}

function locate({ text, start, end }: FocusRequest, summary: string): Span {
  if (start !== undefined && end !== undefined && (text === undefined || summary.slice(start, end) === text)) {
    if (start >= 0 && start < end && end <= summary.length) return { start, end };
    throw new SumscopeError(`The span ${start}:${end} does not lie within the summary's ${summary.length} characters.`);
  }
  if (!text) throw new SumscopeError('A focus needs its "text", or its "start" and "end".');
  // Whole words first, so that "he" is not found inside "the".
  const escaped = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const whole = summary.search(new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, "u"));
  const found = whole >= 0 ? whole : summary.indexOf(text);
  if (found < 0) throw new SumscopeError(`"${text}" is not in the summary, which is: ${summary}`);
  return { start: found, end: found + text.length };
}

/** log p(the summary's token) - log p(the other), at the first step where the two wordings part. */
function contrast({ text, tokens }: Summary, { start, end }: Span, against: string, tokenizer: Tokenizer): Objective {
  // The other wording is tokenized from the start of its word, since a generated prefix may be split unusually.
  const wordStart = text.slice(0, start).search(/\s?\S*$/);
  const first = tokens.findIndex((token) => token.end > wordStart || token.start >= wordStart);
  const others = tokenizer.encode(text.slice(wordStart, start) + against + text.slice(end));
  const parting = others.findIndex(({ id }, i) => id !== tokens[first + i]?.id);
  const step = first + parting;
  if (parting < 0 || step >= tokens.length || tokens[step].start >= end || !against.trim()) {
    throw new SumscopeError(`"${against}" cannot be told apart from "${text.slice(start, end)}". Name other words.`);
  }
  return [
    { step, token: tokens[step].id, weight: 1 },
    { step, token: others[parting].id, weight: -1 },
  ];
}
