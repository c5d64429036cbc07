// Matches a summary's words across two tokenizers, by their offsets, and keeps those whose probability changed most.

import { sum } from "../../stats/describe.ts";
import { textAround } from "../../text/around.ts";
import { type Span, spanAt } from "../../text/span.ts";
import type { Decision, Word } from "../explanation.ts";
import {
  type Both,
  both,
  type ComparedSummary,
  type ComparedWord,
  type MovedWord,
  SIDES,
  type WordReading,
} from "./comparison.ts";

type Token = Pick<Decision, "start" | "end" | "mode" | "p" | "distance">;

/** The part of an explanation that is compared. */
export interface Tokenized {
  decisions: Token[];
  words: Pick<Word, "start" | "end" | "pos" | "decision">[];
}

/** The smallest 32-bit float. A probability of 0 is one that fell below it. */
const LEAST_P = 2 ** -149;

export function logProbabilityOf(tokens: readonly Token[]): number {
  return sum(tokens.map(({ p }) => Math.log(Math.max(p.full, LEAST_P))));
}

/** The first run's words, each as both models read it. */
export function compareWords(summary: string, runs: Both<Tokenized>): ComparedWord[] {
  const { words } = runs.first;
  if (words.length === 0 || SIDES.some((side) => runs[side].decisions.length === 0)) return [];
  const cuts = both((side) => cutsOf(words, runs[side].decisions));
  const compared: ComparedWord[] = [];
  let from = 0;
  for (let to = 1; to <= words.length; to++) {
    // Probabilities compare only over the same characters, so words stay joined until both tokenizers part them.
    const parted = (): boolean =>
      SIDES.every((side) => {
        const [{ decisions }, cut] = [runs[side], cuts[side][to]];
        return cut > cuts[side][from] && cut < decisions.length && decisions[cut - 1].end <= words[to].start;
      });
    if (to < words.length && !parted()) continue;
    const tokens = both((side) => runs[side].decisions.slice(cuts[side][from], cuts[side][to]));
    const logRatio = logProbabilityOf(tokens.second) - logProbabilityOf(tokens.first);
    const joined = to - from > 1 && { joined: { start: words[from].start, end: words[to - 1].end } };
    for (const { start, end, pos } of words.slice(from, to)) {
      const readings = both((side) => readingOf(summary, firstTokenAt(runs[side], start), tokens[side]));
      compared.push({ text: summary.slice(start, end), start, end, pos, ...readings, logRatio, ...joined });
    }
    from = to;
  }
  return compared;
}

/** For each word and for the end, how many tokens come before. A token of white space goes with the word after it. */
function cutsOf(words: readonly Span[], tokens: readonly Span[]): number[] {
  let cut = 0;
  const after = words.map(({ end }) => {
    while (cut < tokens.length && tokens[cut].start < end) cut++;
    return cut;
  });
  return [0, ...after];
}

function firstTokenAt({ words, decisions }: Tokenized, start: number): Token {
  const word = words[spanAt(words, start)];
  // Runs of two releases may divide a summary into words differently.
  return decisions[word?.start === start ? word.decision : spanAt(decisions, start)];
}

function readingOf(summary: string, { start, end, mode, distance }: Token, tokens: readonly Token[]): WordReading {
  const product = (name: keyof WordReading["p"]): number => tokens.reduce((total, { p }) => total * p[name], 1);
  return {
    mode,
    firstToken: summary.slice(start, end).trim(),
    distance,
    tokens: tokens.length,
    p: { full: product("full"), empty: product("empty"), lm: product("lm") },
  };
}

export const MOST_MOVED = 200;
const CHARACTERS_AROUND = 30;

/** Adds a summary's words to a list that stays sorted and short. Joined words enter once, and punctuation never. */
export function keepMoved(moved: MovedWord[], { summary, words }: ComparedSummary, label: string): void {
  let listedUpTo = 0;
  for (const word of words) {
    if (word.pos === "PUNCT" || word.start < listedUpTo) continue;
    const span = word.joined ?? word;
    listedUpTo = span.end;
    const [before, after] = textAround(summary, span, CHARACTERS_AROUND);
    const context = `${before}[${summary.slice(span.start, span.end)}]${after}`.replace(/\s+/g, " ");
    if (word.logRatio !== 0) moved.push({ label, context, ...word });
  }
  moved.sort((a, b) => Math.abs(b.logRatio) - Math.abs(a.logRatio)).splice(MOST_MOVED);
}
