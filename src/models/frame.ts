import type { PlacedToken, Tokenizer } from "../checkpoint/tokenizer.ts";
import { option, UsageError } from "../errors.ts";
import type { Span } from "../text/span.ts";

export const PLACEHOLDER = "{source}";

/** No real text averages this many characters a token, so what lies beyond need not be tokenized to be cut. */
const MOST_CHARACTERS_PER_TOKEN = 64;

export type Ids = readonly number[];

export interface ModelInput {
  ids: Ids;
  /** Positions that attention may not see. The other tokens keep their places. */
  hidden?: readonly number[];
}

/** A source as the model reads it: within its prompt and special tokens. */
export interface Frame extends ModelInput {
  /** Each token's place in the source text, or null if it is not from the source. */
  offsets: readonly (Span | null)[];
  /** The range of `ids` that is the source. */
  content: Span;
  truncated: boolean;
}

export interface InputOptions {
  /** A template that holds `{source}`. By default, the checkpoint's own task prefix, or a request for a summary. */
  prompt?: string;
  /** The longest input, prompt and special tokens included. By default the model's limit, or 512 if it has none. */
  maxSourceTokens?: number;
}

export interface Framing {
  tokenizer: Tokenizer;
  /** A template that holds `{source}`. */
  prompt: string;
  /** Special tokens around the whole. */
  before: readonly number[];
  after: readonly number[];
  /** The longest input, prompt and special tokens included. */
  maxTokens: number;
  /** Whether `before` is part of the text, as a chat template's tokens are, so that the prompt does not begin it. */
  continues?: boolean;
}

export function checkPrompt(prompt: string): void {
  if (prompt.split(PLACEHOLDER).length !== 2) {
    throw new UsageError(`The prompt must hold ${PLACEHOLDER} once, as in "summarize: ${PLACEHOLDER}".`);
  }
}

/** The prompt and the source are tokenized together, as Transformers would, and only the source is ever cut. */
export function frameSource(framing: Framing, source: string): Frame {
  const { tokenizer, prompt, before, after, maxTokens, continues } = framing;
  const [lead, trail] = prompt.split(PLACEHOLDER);
  const read = source.slice(0, maxTokens * MOST_CHARACTERS_PER_TOKEN);
  const tokens = tokenizer.encode(lead + read + trail, continues);

  // A space between the prompt and the source belongs to the source's first word.
  const sourceStart = read ? lead.replace(/ +$/, "").length : lead.length;
  const inLead = ({ end }: PlacedToken): boolean => sourceStart > 0 && end <= sourceStart;
  const inTrail = (token: PlacedToken): boolean => !inLead(token) && token.start >= lead.length + read.length;
  const opening = [...before, ...tokens.filter(inLead).map(({ id }) => id)];
  const closing = [...tokens.filter(inTrail).map(({ id }) => id), ...after];
  const whole = tokens.filter((token) => !inLead(token) && !inTrail(token));

  const room = maxTokens - opening.length - closing.length;
  if (room < 1 && whole.length > 0) {
    throw new UsageError(
      `The prompt and special tokens fill all ${maxTokens} input tokens. Raise ${option("maxSourceTokens")}.`,
    );
  }
  const inSource = (position: number): number => Math.min(read.length, Math.max(0, position - lead.length));
  const kept = whole.slice(0, room).map(({ id, start, end }) => ({ id, start: inSource(start), end: inSource(end) }));
  return assemble(opening, kept, closing, kept.length < whole.length || read.length < source.trimEnd().length);
}

/** The same prompt and special tokens around other source tokens. */
export function reframe(frame: Frame, tokens: readonly PlacedToken[], truncated: boolean): Frame {
  return assemble(frame.ids.slice(0, frame.content.start), tokens, frame.ids.slice(frame.content.end), truncated);
}

function assemble(opening: number[], tokens: readonly PlacedToken[], closing: number[], truncated: boolean): Frame {
  return {
    ids: [...opening, ...tokens.map(({ id }) => id), ...closing],
    offsets: [
      ...opening.map(() => null),
      ...tokens.map(({ start, end }) => ({ start, end })),
      ...closing.map(() => null),
    ],
    content: { start: opening.length, end: opening.length + tokens.length },
    truncated,
  };
}

/** The positions in `ids` of the source's tokens. */
export function contentPositions({ content }: Frame): number[] {
  return Array.from({ length: content.end - content.start }, (_, i) => content.start + i);
}

/** An input with other ids in the source's place. */
export function withContent({ ids, content }: Frame, replacement: readonly number[]): ModelInput {
  return { ids: [...ids.slice(0, content.start), ...replacement, ...ids.slice(content.end)] };
}

/** Equal for equal inputs. */
export function keyOf({ ids, hidden = [] }: ModelInput): string {
  return `${ids}|${hidden}`;
}
