// Everything that the models are asked about a source and its summaries. Features are worked out from this alone.
import type { PlacedToken } from "../checkpoint/tokenizer.ts";
import type { CanFrame, CanScore, LanguageModel } from "../models/capabilities.ts";
import type { Frame } from "../models/frame.ts";
import type { Summarizer } from "../models/summarizer.ts";
import { type Observer, startTask } from "../observer.ts";
import { nonEmptySource, nonEmptySummary, tokenizeSummary } from "../scoring/tokens.ts";
import { type Probe, probeSentences, type ScoredToken, scoreTokens } from "./likelihoods.ts";
import { linkWords, type WordLinks } from "./links.ts";
import type { Passage } from "./passage.ts";

/** Beyond the likelihood with the source, each of these costs about as much again. */
export interface Analyses {
  /** The likelihood without the source. */
  ablation: boolean;
  probes: boolean;
  links: boolean;
}

export const ALL_ANALYSES: Analyses = { ablation: true, probes: true, links: true };

export interface FindingsRequest extends Analyses {
  summarizer: Summarizer;
  lm?: LanguageModel;
}

/** Plain data about one summary. */
export interface Findings {
  tokens: ScoredToken[];
  probes?: Probe[];
  /** For each of its words. */
  links?: WordLinks[];
}

/** The source is encoded once for all the summaries. */
export async function scoreSummaries(
  request: FindingsRequest,
  source: Passage,
  passages: readonly Passage[],
  observer: Observer,
): Promise<Findings[]> {
  const { summarizer } = request;
  const frame = frameOf(summarizer, source);
  const distinct = [...new Map(passages.map((passage) => [keyOf(passage), passage])).values()];
  const summaries = distinct.map((passage) => ({ passage, tokens: tokensOf(summarizer, passage) }));

  const scored = await scoreTokens(
    { summarizer, lm: request.lm, empty: request.ablation },
    frame,
    summaries.map(({ tokens }) => tokens),
    startTask(observer, "scoring with and without the source"),
  );
  // Before the probes, whose inputs would push the source out of the encoder's memory.
  const links = request.links
    ? await linkWords(summarizer, { passage: source, frame }, summaries, startTask(observer, "aligning"))
    : undefined;
  const probes = request.probes
    ? await probeSentences(summarizer, source, distinct, startTask(observer, "probing sentences"))
    : undefined;

  const findings = new Map(
    distinct.map((passage, i) => [keyOf(passage), { tokens: scored[i], probes: probes?.[i], links: links?.[i] }]),
  );
  return passages.map((passage) => findings.get(keyOf(passage)) as Findings);
}

function keyOf({ text, sentences }: Passage): string {
  return JSON.stringify([text, sentences.map(({ end }) => end)]);
}

/** Throws if the model cannot read the source. */
export const frameOf = (model: CanFrame, { text }: Passage): Frame => nonEmptySource(model.frame(text));

/** Throws if the model cannot score the summary. */
export const tokensOf = (model: CanScore, { text }: Passage): PlacedToken[] =>
  nonEmptySummary(tokenizeSummary(model, text));
