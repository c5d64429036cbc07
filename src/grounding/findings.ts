// Everything that the models are asked about a source and its summaries. Features are worked out from this alone.
import type { PlacedToken } from "../checkpoint/tokenizer.ts";
import { SumscopeError } from "../errors.ts";
import type { LanguageModel } from "../models/capabilities.ts";
import type { Frame } from "../models/frame.ts";
import type { Summarizer } from "../models/summarizer.ts";
import { type Observer, startTask } from "../observer.ts";
import { type ScoredToken, scoreTokens } from "./likelihoods.ts";
import { linkWords, type WordLinks } from "./links.ts";
import type { Passage } from "./passage.ts";
import { type Probe, probeSentences } from "./probes.ts";

/** Beyond the likelihood with the source, each question costs about as much again. */
export interface Questions {
  /** The likelihood without the source. */
  ablation: boolean;
  probes: boolean;
  links: boolean;
}

export const ALL_QUESTIONS: Questions = { ablation: true, probes: true, links: true };

export interface Inquiry extends Questions {
  summarizer: Summarizer;
  lm?: LanguageModel;
}

/** Plain data about one summary. */
export interface Findings {
  tokens: ScoredToken[];
  /** For each of its sentences. */
  probes?: Probe[];
  /** For each of its words. */
  links?: WordLinks[];
}

/** The source is encoded once for all the summaries. */
export async function inquire(
  inquiry: Inquiry,
  source: Passage,
  passages: readonly Passage[],
  observer: Observer,
): Promise<Findings[]> {
  const { summarizer } = inquiry;
  const frame = frameOf(summarizer, source);
  const distinct = [...new Map(passages.map((passage) => [keyOf(passage), passage])).values()];
  const summaries = distinct.map((passage) => ({ passage, tokens: tokensOf(summarizer, passage) }));

  const scored = await scoreTokens(
    inquiry,
    frame,
    summaries.map(({ tokens }) => tokens),
    startTask(observer, "scoring with and without the source"),
  );
  // Before the probes, whose inputs would push the source out of the encoder's memory.
  const links = inquiry.links
    ? await linkWords(summarizer, { passage: source, frame }, summaries, startTask(observer, "aligning"))
    : undefined;
  const probes = inquiry.probes
    ? await probeSentences(summarizer, source, distinct, startTask(observer, "probing sentences"))
    : undefined;

  const findings = new Map(
    distinct.map((passage, i) => [keyOf(passage), { tokens: scored[i], probes: probes?.[i], links: links?.[i] }]),
  );
  return passages.map((passage) => findings.get(keyOf(passage)) as Findings);
}

function keyOf({ text, sentences }: Passage): string {
  return JSON.stringify([text, sentences]);
}

/** Throws if the model cannot read the source. */
export function frameOf(summarizer: Summarizer, { text }: Passage): Frame {
  const frame = summarizer.frame(text);
  if (frame.content.start < frame.content.end) return frame;
  throw new SumscopeError("The source is empty: it holds nothing that the model can read.");
}

/** Throws if the model cannot score the summary. */
export function tokensOf(summarizer: Summarizer, { text }: Passage): PlacedToken[] {
  const { name, tokenizer, maxSummaryTokens } = summarizer;
  const tokens = tokenizer.encode(text);
  if (tokens.length === 0) throw new SumscopeError("The summary is empty: it holds nothing that the model can read.");
  if (tokens.length > maxSummaryTokens) {
    throw new SumscopeError(
      `The summary has ${tokens.length} tokens, and ${name} can score ${maxSummaryTokens}. Shorten it.`,
    );
  }
  return tokens;
}
