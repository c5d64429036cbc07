// An explanation as the page keeps it: an outline that is always at hand, and details that are unpacked on demand.
import { type Citation, citationsOf } from "../explain/citation/citations.ts";
import type { Alternative, Attributed, Decision, Explanation, Focus, Word } from "../explain/explanation.ts";
import { listedDocuments } from "../records/documents.ts";
import { sum } from "../stats/describe.ts";
import { type Span, spanAt } from "../text/span.ts";
import { type Named, originOf } from "./origin.ts";

/** Finer than any shade that the eye can tell apart, and a tenth of the size of the scores themselves. */
const SHADES = 250;

/** A token's place on the map. Its mode follows from this and the thresholds. */
export interface Place {
  x: number;
  y: number;
  /** The highest probe of a single sentence, if the token was probed. */
  best?: number;
}

export interface WordOutline extends Span, Place {
  pos: string;
  decision: number;
  fused?: true;
}

/** `packed` holds what the browser unpacks only when it is shown. In the page, it is the id of the element that does. */
export interface Packed {
  packed?: string;
}

/** In a report, it has its `DocumentDetails` packed. */
export interface DocumentOutline extends Named, Packed {
  source: string;
  /** Present if the source was a list of several. */
  documents?: Span[];
  summary: string;
  truncated: boolean;
  hasThirdModel?: boolean;
  words: WordOutline[];
}

/** One method's scores. */
export interface Shading {
  /** For each of the source's tokens, a whole number of `unit`s. */
  tokens: number[];
  unit: number;
  /** For each sentence, the sum of its tokens' scores. */
  sentences: number[];
  /** The share of the absolute scores that fell on the prompt and special tokens. */
  outside: number;
}

export type Shadings = Record<string, Shading>;

type Shaded<Subject> = Omit<Subject, keyof Attributed> & { shadings: Shadings };

export interface DecisionDetails extends Omit<Shaded<Decision>, "alternatives"> {
  /** By configuration, for those that the run recorded. */
  alternatives: Record<string, Alternative[] | undefined>;
}

/** Where the tokens of the model's input lie in the source. */
export interface SourceLayout {
  sentences: Span[];
  /** The source's own tokens, with each one's place in the whole input. */
  tokens: (Span & { position: number })[];
}

export interface SentenceEdit {
  sentence: number;
  /** Empty if the sentence is struck out. */
  text: string;
}

/** What was changed of a source in the workbench. */
export interface SourceEdits {
  edits: SentenceEdit[];
  /** For just these edits: each decision's probability and, if the changed source was cut, what was read of it. */
  scored?: { p: number[]; read?: Span[] };
}

export interface DocumentDetails extends SourceLayout {
  decisions: DecisionDetails[];
  focus: Shaded<Focus>[];
  citations?: Citation[];
  /** The record's other summaries, by what they are. */
  otherTexts: [string, string][];
  /** Those that were saved with the explanation. */
  edited?: SourceEdits;
}

export function placeOf({ distance, sentenceP }: Pick<Decision, "distance" | "sentenceP">): Place {
  const best = sentenceP && Math.max(0, ...sentenceP);
  return { x: Math.min(distance.lm, distance.other ?? Infinity), y: distance.empty, best };
}

export function outlineOf(explanation: Explanation, name: Named): DocumentOutline {
  const { source, summary, truncated, decisions } = explanation;
  const words: Omit<Word, "mode">[] = explanation.words ?? decisions.map((each, i) => ({ ...each, decision: i }));
  const outlines = words.map(({ start, end, pos, decision }): WordOutline => {
    return { start, end, pos, decision, ...placeOf(decisions[decision]), fused: decisions[decision].fusion && true };
  });
  const [origin, documents] = [originOf(explanation), listedDocuments(explanation)];
  const hasThirdModel = decisions[0]?.distance.other !== undefined || undefined;
  return { ...name, origin, source, documents, summary, truncated, hasThirdModel, words: outlines };
}

export function detailsOf(explanation: Explanation, references: readonly string[] = []): DocumentDetails {
  const { sentences, sourceTokens, decisions, focus, givenSummary } = explanation;
  const tokens = sourceTokens.flatMap(({ start, end }, position) =>
    start === null || end === null ? [] : { start, end, position },
  );
  const shade = <Subject extends Attributed>(subject: Subject): Shaded<Subject> => {
    const { attribution, sentenceAttribution: _, completeness: __, ...rest } = subject;
    return { ...rest, shadings: shadingsOf(attribution, { sentences, tokens }) };
  };
  const otherTexts = references.map((text): [string, string] => ["Reference", text]);
  if (typeof givenSummary === "string") otherTexts.unshift(["The record's own summary", givenSummary]);
  return {
    sentences,
    tokens,
    decisions: decisions.map((decision) => rounded(shade(decision))),
    focus: focus?.map(shade) ?? [],
    citations: citationsOf(explanation)?.map((citation) => ({ ...citation, scores: citation.scores.map(shortened) })),
    otherTexts,
  };
}

const shortened = (value: number): number => Number(value.toPrecision(4));

/** The digits that nobody reads would be a third of the page. */
function rounded(decision: Shaded<Decision>): DecisionDetails {
  const lists = Object.entries<Alternative[]>({ ...decision.alternatives });
  const alternatives = Object.fromEntries(
    lists.map(([name, list]) => [name, list.map((each) => ({ ...each, p: shortened(each.p) }))]),
  );
  return { ...decision, alternatives, sentenceP: decision.sentenceP?.map(shortened) };
}

export function shadingsOf(attribution: Attributed["attribution"], { sentences, tokens }: SourceLayout): Shadings {
  const entries = Object.entries(attribution ?? {}).map(([method, all]): [string, Shading] => {
    const scores = tokens.map(({ position }) => all[position]);
    const sizes = scores.map(Math.abs);
    const unit = sizes.reduce((largest, size) => Math.max(largest, size), 0) / SHADES;
    const sums = sentences.map(() => 0);
    for (const [i, { start }] of tokens.entries()) sums[spanAt(sentences, start)] += scores[i];
    const whole = sum(all.map(Math.abs));
    const shading = {
      tokens: scores.map((score) => (unit > 0 ? Math.round(score / unit) : 0)),
      unit,
      sentences: sums.map((score) => shortened(score)),
      outside: whole > 0 ? Math.max(0, 1 - sum(sizes) / whole) : 0,
    };
    return [method, shading];
  });
  return Object.fromEntries(entries);
}
