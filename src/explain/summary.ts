// A summary as the model's tokens, its sentences and its words.

import type { PlacedToken, Tokenizer } from "../checkpoint/tokenizer.ts";
import { groupBy } from "../stats/describe.ts";
import { splitSentences } from "../text/sentences.ts";
import { type Span, spanAt } from "../text/span.ts";
import { type TaggedWord, UNTAGGED } from "../text/words.ts";
import type { Decision, Word } from "./explanation.ts";

export interface Summary {
  text: string;
  tokens: readonly PlacedToken[];
}

export interface SummarySentence extends Span {
  /** Of the tokens that start in it, and of any white space before it. */
  steps: number[];
}

/** How a decision is put to the model: as the choice of `summary[at]`, after the tokens before that. */
export interface Cue {
  step: number;
  summary: readonly number[];
  at: number;
}

export function sentencesOf({ text, tokens }: Summary): SummarySentence[] {
  const spans = splitSentences(text);
  const steps = groupBy(tokens.keys(), (step) => spanAt(spans, tokens[step].start));
  return spans.map((span, i) => ({ ...span, steps: steps.get(i) ?? [] }));
}

/** The decisions after the summary's first sentence, each cued as if its own sentence were the whole summary. */
export function restartedCues(summary: Summary, tokenizer: Tokenizer): Cue[] {
  return sentencesOf(summary)
    .slice(1)
    .flatMap((sentence) => cuesAlone(summary, sentence, tokenizer));
}

/**
 * Most vocabularies spell a word differently where no space comes before it, and a model does not begin with the
 * spaced form. So the first word is tokenized anew. Where it then splits otherwise, a token is cued as the one that
 * holds its first character.
 */
function cuesAlone({ text, tokens }: Summary, { start, end, steps }: SummarySentence, tokenizer: Tokenizer): Cue[] {
  const [word] = text.slice(start, end).split(/\s/, 1);
  const written = steps.map((step) => tokens[step]);
  const opening = written.filter((token) => token.start < start + word.length);
  const respelt = tokenizer.encode(text.slice(start, opening.at(-1)?.end ?? start));
  const summary = [...respelt, ...written.slice(opening.length)].map(({ id }) => id);
  const shift = summary.length - written.length;
  const lastChanged = written.findLastIndex(({ id }, i) => id !== summary[i + shift]);
  return steps.map((step, i) => {
    const at = i > lastChanged ? i + shift : spanAt(respelt, written[i].start - start);
    return { step, summary, at: Math.max(0, at) };
  });
}

/** The tag of the word that a token starts in. A token of white space goes with the word after it. */
export function posAt(words: readonly TaggedWord[], start: number): string {
  return words[spanAt(words, start)]?.pos ?? UNTAGGED;
}

export function wordsOf(summary: string, words: readonly TaggedWord[], decisions: readonly Decision[]): Word[] {
  if (decisions.length === 0) return [];
  return words.map(({ start, end, pos }) => {
    // A name or a number often begins with a token of a space alone, which says nothing of why the word was chosen.
    const decision = spanAt(decisions, start);
    return { text: summary.slice(start, end), start, end, pos, mode: decisions[decision].mode, decision };
  });
}
