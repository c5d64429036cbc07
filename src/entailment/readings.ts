// Asking a checker about statements, each beside the passage of the source that bears on it.
import { sum } from "../stats/describe.ts";
import { type Rewritten, sliced } from "../text/tidy.ts";
import type { Checker, JudgedToken, Judgment } from "./checker.ts";
import { splitClauses } from "./clauses.ts";
import { PassagePicker } from "./passages.ts";
import { indexSource, type SourceIndex } from "./source-index.ts";
import { synonymFinder } from "./synonyms.ts";

/** What a checker made of a hypothesis beside one passage. */
export interface Reading extends Judgment {
  hypothesis: Rewritten;
  /** The passage's sentences, as indices into the source's: those that cover the hypothesis, best first, then the rest. */
  passage: number[];
  /** The sentences that the hypothesis most resembles, the best first. */
  evidence: number[];
  /** Of the hypothesis, each with the sentence that has its word, or else the token that is likest to it. */
  tokens: (JudgedToken & { sentence: number })[];
}

export interface Readings {
  first: Reading;
  /** Of the whole hypothesis. It is the first, unless that ended in doubt and the source had more to show. */
  last: Reading;
  /** Only by steps, after a second doubt, and if there are several. */
  clauses: Reading[];
}

export interface SourceReader {
  source: SourceIndex;
  /** The hypothesis in parts that leave room for a passage. Nearly always there is one. */
  partsOf(hypothesis: Rewritten): Rewritten[];
  read(hypothesis: Rewritten): Promise<Readings>;
}

/** Shares of a window of 512 tokens. */
const TOKENS = { least: 80, narrow: 128, wide: 320, more: 240, whole: 500, hypothesis: 160 };
/** In log-odds, the doubt at which a reading is not the last: by steps, unless the entailment is 90% sure. */
const READ_AGAIN_ABOVE = { bySteps: -Math.log(9), otherwise: 0.5 };
/** A hypothesis gets a wide passage once this share of its words is missing from the narrow one. */
const FREE_PARAPHRASE = 0.75;
const MOST_EVIDENCE = 4;
/** The share of a hypothesis's content words that must point to a further sentence, for it to be evidence. */
const LEAST_VOTES = 0.15;

/**
 * A doubt often means only that the passage lacked something, so a doubted hypothesis is read again beside more. A checker
 * that was trained on short premises does better `bySteps`: it starts with a few sentences, and ends with clauses.
 */
export function sourceReader(checker: Checker, text: string, bySteps = false): SourceReader {
  const { tokenizer, maxTokens } = checker.encoder;
  const source = indexSource(text);
  const findSynonyms = synonymFinder(checker.encoder, source);
  const limit = (kind: keyof typeof TOKENS): number => Math.floor(TOKENS[kind] * Math.min(1, maxTokens / 512));
  const isTalk = source.sentences.some(({ turn }) => turn);
  const lengths: number[] = [];
  const tokensOf = (i: number): number => (lengths[i] ??= tokenizer.encode(source.premiseOf([i])).length);

  async function widen(picker: PassagePicker, { text }: Rewritten, tokens: number): Promise<void> {
    const { uncovered } = picker;
    const synonyms = await findSynonyms(uncovered.map(({ start, end }) => text.slice(start, end)));
    picker.widen(tokens, new Map(uncovered.map((term, i) => [term, synonyms[i]])));
  }

  async function pickerFor(hypothesis: Rewritten): Promise<PassagePicker> {
    const picker = new PassagePicker(source, source.termsOf(hypothesis.text), tokensOf);
    picker.cover(limit("narrow"));
    if (picker.sentences.length === 0) await widen(picker, hypothesis, limit("narrow"));
    return picker;
  }

  async function readAll(hypotheses: readonly Rewritten[], pickers: readonly PassagePicker[]): Promise<Reading[]> {
    const judgments = await checker.judge(
      hypotheses.map(({ text }, i) => ({ premise: source.premiseOf(pickers[i].sentences, text), hypothesis: text })),
    );
    return judgments.map((judgment, i) => readingOf(source, hypotheses[i], pickers[i], judgment));
  }

  /** In talk, any turn may overturn another. In prose, words that were copied need little around them. */
  function roomFor({ uncovered }: PassagePicker, { text }: Rewritten): number {
    const isShort =
      source.sentences.length < limit("wide") && sum(source.sentences.map((_, i) => tokensOf(i))) <= limit("wide");
    if (isShort || isTalk) return limit("wide");
    const words = source.termsOf(text).filter(({ isContent }) => isContent).length;
    const freedom = Math.min(1, uncovered.length / Math.max(1, words) / FREE_PARAPHRASE);
    return limit("least") + freedom ** 2 * (limit("wide") - limit("least"));
  }

  async function read(hypothesis: Rewritten): Promise<Readings> {
    const picker = await pickerFor(hypothesis);
    const isDoubted = ({ doubt }: Reading): boolean => doubt > READ_AGAIN_ABOVE[bySteps ? "bySteps" : "otherwise"];
    const room = roomFor(picker, hypothesis);
    if (!bySteps) await widen(picker, hypothesis, room);
    const [first] = await readAll([hypothesis], [picker]);
    if (!isDoubted(first)) return { first, last: first, clauses: [] };
    const most = limit("whole") - tokenizer.encode(hypothesis.text).length;
    await widen(picker, hypothesis, bySteps ? limit("wide") : Math.min(most, room + limit("more")));
    const [last] = picker.sentences.length > first.passage.length ? await readAll([hypothesis], [picker]) : [first];
    const clauses = bySteps && source.english && isDoubted(last) ? await splitClauses(hypothesis) : [];
    if (clauses.length < 2) return { first, last, clauses: [] };
    return { first, last, clauses: await readAll(clauses, await Promise.all(clauses.map(pickerFor))) };
  }

  return {
    source,
    read,
    partsOf(hypothesis) {
      const tokens = tokenizer.encode(hypothesis.text);
      const count = Math.ceil(tokens.length / limit("hypothesis"));
      const cuts = Array.from({ length: count - 1 }, (_, part) => {
        const { start } = tokens[Math.floor(((part + 1) * tokens.length) / count)];
        const space = hypothesis.text.lastIndexOf(" ", start);
        return space > Math.max(0, start - 20) ? space + 1 : start;
      });
      return [0, ...cuts].map((start, part) => sliced(hypothesis, start, cuts[part]));
    },
  };
}

function readingOf(source: SourceIndex, hypothesis: Rewritten, picker: PassagePicker, judgment: Judgment): Reading {
  const { covering, sentences } = picker;
  const passage = [...new Set([...covering, ...sentences])];
  const ends = sentences.map((_, k) => source.premiseOf(sentences.slice(0, k + 1), hypothesis.text).length);
  const content = source.termsOf(hypothesis.text).filter(({ isContent }) => isContent);
  const tokens = judgment.tokens.map((token) => {
    const likest = sentences[ends.findLastIndex((end) => end < token.likest) + 1];
    const term = content.find(({ start, end }) => start < token.end && token.start < end);
    const having = [likest, ...passage].find((i) => term?.keys.some((key) => source.sentences[i].keys.has(key)));
    return { ...token, sentence: having ?? likest, vote: term ? token.similarity ** 4 : 0 };
  });
  const votes = passage.map((i) => sum(tokens.map(({ sentence, vote }) => (sentence === i ? vote : 0))));
  const evidence = [...votes.keys()]
    .sort((a, b) => votes[b] - votes[a])
    .filter((k, rank) => rank === 0 || (rank < MOST_EVIDENCE && votes[k] > LEAST_VOTES * sum(votes)))
    .map((k) => passage[k]);
  return { ...judgment, hypothesis, passage, tokens, evidence };
}
