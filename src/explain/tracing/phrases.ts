// The phrases in which a model's words owe more to its training than to the source.
import { UNSPACED, wordsOfRun } from "../../text/scripts.ts";
import { type Span, spansOf } from "../../text/span.ts";
import type { Decision, Mode, Word } from "../explanation.ts";

/**
 * Runs of letters and digits, single marks, and single characters of scripts without spaces. Phrases match in these,
 * whatever the white space between them.
 */
const UNIT = new RegExp(String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+|\S`, "gu");

export interface Unit extends Span {
  text: string;
}

export function unitsOf(text: string, ignoreCase: boolean, pattern = UNIT): Unit[] {
  return Array.from(text.matchAll(pattern), ({ 0: unit, index }) => ({
    text: ignoreCase ? unit.toLowerCase() : unit,
    start: index,
    end: index + unit.length,
  }));
}

/** A word of the summaries, with the words before it. */
export interface Phrase {
  phrase: string;
  /** The phrase without its last word. */
  context: string;
  mode: Mode;
  /** How often the summaries have it in this mode. */
  count: number;
  documents: number;
  /** The mean difference between its two distances, from 0 to 2: how clearly one model knows it and the other not. */
  contrast: number;
}

export interface PhraseSettings {
  modes: readonly Mode[];
  /** Words before the traced one: runs between spaces, in the scripts that have them. */
  context: number;
  ignoreCase: boolean;
}

interface Summary {
  summary: string;
  words: readonly Omit<Word, "text">[];
  decisions: readonly Pick<Decision, "distance">[];
}

export class PhraseTally {
  private readonly phrases = new Map<string, Phrase>();

  constructor(private readonly settings: PhraseSettings) {}

  add({ summary, words, decisions }: Summary): void {
    const { modes, context, ignoreCase } = this.settings;
    const units = unitsOf(summary, ignoreCase);
    const seen = new Set<Phrase>();
    for (const word of words.filter(({ mode, pos }) => modes.includes(mode) && pos !== "PUNCT")) {
      const own = units.filter(({ start, end }) => end > word.start && start < word.end);
      const runs = spansOf(summary.slice(0, own[0]?.start ?? 0), /\S+/g).slice(-context);
      const before = runs.flatMap((run) => wordsOfRun(summary, run)).slice(-context);
      if (before.length === 0) continue;

      const [start, end] = [before[0].start, own[own.length - 1].end];
      const within = units.filter((unit) => unit.start >= start && unit.end <= end);
      const key = JSON.stringify([word.mode, within.length - own.length, within.map(({ text }) => text)]);
      const phrase = this.phrases.get(key) ?? {
        phrase: summary.slice(start, end).replace(/\s+/g, " "),
        context: summary.slice(start, before[before.length - 1].end).replace(/\s+/g, " "),
        mode: word.mode,
        count: 0,
        documents: 0,
        contrast: 0,
      };
      this.phrases.set(key, phrase);
      const { lm, empty } = decisions[word.decision].distance;
      phrase.contrast += (Math.abs(lm - empty) - phrase.contrast) / ++phrase.count;
      seen.add(phrase);
    }
    for (const phrase of seen) phrase.documents++;
  }

  /** Those in the most summaries first, then the commonest, then the clearest. */
  ranked(): Phrase[] {
    return [...this.phrases.values()].sort(
      (a, b) => b.documents - a.documents || b.count - a.count || b.contrast - a.contrast,
    );
  }
}
