// Asking a checker about statements: first against a few sentences and, where it doubts, against more, and by clauses.
import { sum } from "../stats/describe.ts";
import { type Rewritten, sliced } from "../text/tidy.ts";
import type { Checker, Judgment } from "./checker.ts";
import { splitClauses } from "./clauses.ts";
import { PassagePicker } from "./passages.ts";
import { indexSource, type SourceIndex } from "./source-index.ts";
import { synonymFinder } from "./synonyms.ts";

/** What a checker made of a hypothesis beside one passage. */
export interface Reading extends Judgment {
  hypothesis: Rewritten;
  /** The passage's sentences, as indices into the source's: those that cover the hypothesis, best first, then the rest. */
  passage: number[];
  /** The sentences that the hypothesis most resembles, in order. */
  evidence: number[];
}

export interface Readings {
  narrow: Reading;
  /** Only after a doubt, and if the source has more to show. */
  wide?: Reading;
  /** Only after a second doubt, and if there are several. */
  clauses: Reading[];
}

export interface SourceReader {
  source: SourceIndex;
  /** The hypothesis in parts that leave room for a passage. Nearly always there is one. */
  partsOf(hypothesis: Rewritten): Rewritten[];
  read(hypothesis: Rewritten): Promise<Readings>;
}

/** Shares of a window of 512 tokens. */
const TOKENS = { narrow: 128, wide: 300, hypothesis: 160 };
/** The log-odds of an entailment that is 90% sure. */
const SURE = -Math.log(9);
const MOST_EVIDENCE = 4;

export function sourceReader(checker: Checker, text: string): SourceReader {
  const { tokenizer, maxTokens } = checker.encoder;
  const source = indexSource(text);
  const findSynonyms = synonymFinder(checker.encoder, source);
  const limit = (kind: keyof typeof TOKENS): number => Math.floor(TOKENS[kind] * Math.min(1, maxTokens / 512));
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
    return judgments.map((judgment, i) => {
      const { covering, sentences } = pickers[i];
      return {
        ...judgment,
        hypothesis: hypotheses[i],
        passage: [...new Set([...covering, ...sentences])],
        evidence: evidenceOf(judgment, sentences),
      };
    });
  }

  /** Each token votes for the sentence of the token that it most resembles. */
  function evidenceOf({ tokens }: Judgment, sentences: readonly number[]): number[] {
    const ends = sentences.map((_, k) => source.premiseOf(sentences.slice(0, k + 1)).length);
    const votes = ends.map((end, k) =>
      sum(tokens.map(({ likest, similarity }) => (likest <= end && likest > (ends[k - 1] ?? 0) ? similarity ** 4 : 0))),
    );
    const ranked = [...votes.keys()].sort((a, b) => votes[b] - votes[a]).slice(0, MOST_EVIDENCE);
    return ranked
      .filter((k, rank) => rank === 0 || votes[k] >= 0.15 * sum(votes))
      .map((k) => sentences[k])
      .sort((a, b) => a - b);
  }

  return {
    source,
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
    async read(hypothesis) {
      const picker = await pickerFor(hypothesis);
      const [narrow] = await readAll([hypothesis], [picker]);
      if (narrow.doubt <= SURE) return { narrow, clauses: [] };
      await widen(picker, hypothesis, limit("wide"));
      const [wide] = picker.sentences.length > narrow.passage.length ? await readAll([hypothesis], [picker]) : [];
      const clauses = source.english && (wide ?? narrow).doubt > SURE ? await splitClauses(hypothesis) : [];
      return {
        narrow,
        wide,
        clauses: clauses.length > 1 ? await readAll(clauses, await Promise.all(clauses.map(pickerFor))) : [],
      };
    },
  };
}
