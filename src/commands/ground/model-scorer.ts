// From records to the models' findings, for `ground`, `fit` and `score`.

import type { ScoredSummary } from "../../grounding/facts.ts";
import { type Analyses, type FindingsRequest, frameOf, scoreSummaries, tokensOf } from "../../grounding/findings.ts";
import { type Passage, readSource, readSummary, sourceReader } from "../../grounding/passage.ts";
import type { RiskCoefficients } from "../../grounding/risk.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, startTask, warn } from "../../observer.ts";
import { atRecord, mapRecords } from "../../records/all-records.ts";
import { type InputRecord, sourceOf, summaryOf } from "../../records/record.ts";
import { identitiesOf, identityOf, type ModelIdentity } from "../../runs/manifest.ts";
import { cutPoint } from "../../scoring/tokens.ts";
import { matchVocabularies } from "../../scoring/vocabulary.ts";
import { groupBy } from "../../stats/describe.ts";

export interface ModelScorer {
  request: FindingsRequest;
  /** For a run's manifest, and for a file of fitted weights. */
  models: Record<string, ModelIdentity>;
  identity: RiskCoefficients["model"];
  /** Warns if the source is cut. A source is read and encoded once for all its summaries that come in a row. */
  score(source: string, summary: string, observer: Observer): Promise<ScoredSummary & { truncated: boolean }>;
}

export async function prepareModelScorer(
  summarizer: Summarizer,
  asked: { lm?: string } & Analyses,
  options: Observer,
): Promise<ModelScorer> {
  const lm = asked.lm === undefined ? undefined : await summarizer.companions.languageModel(asked.lm, options);
  if (lm) matchVocabularies(summarizer, lm);
  const request = { ...asked, summarizer, lm };
  const read = sourceReader();
  let warnedOf: Passage | undefined;
  return {
    request,
    models: identitiesOf({ summarizer, lm }),
    identity: {
      ...identityOf({ ...summarizer, configDigest: undefined }),
      prompt: summarizer.prompt,
      ...(lm && { lm: asked.lm }),
    },
    async score(text, written, observer) {
      const source = await read(text);
      const summary = readSummary(written, source);
      const [findings] = await scoreSummaries(request, source, [summary], observer);
      const seen = seenOf(summarizer, source);
      if (seen !== undefined && warnedOf !== source) {
        warnedOf = source;
        warn(
          observer,
          `The model reads ${summarizer.maxSourceTokens} tokens of the source, which end at character ${seen} of ${text.length}.`,
        );
      }
      return { source, summary, findings, truncated: seen !== undefined };
    },
  };
}

/** Where the model stops reading a source, in the text as it was given, if it stops early. */
function seenOf(summarizer: Summarizer, { text, origins }: Passage): number | undefined {
  const cut = cutPoint(summarizer.frame(text));
  return cut === undefined ? undefined : origins[cut - 1] + 1;
}

/**
 * Turns each record's findings into what a fit needs, in the records' order. Each source is encoded once, wherever its
 * summaries stand. Every record is checked before the slow work starts.
 */
export async function scoreRecords<Result>(
  { request }: ModelScorer,
  records: readonly InputRecord[],
  use: (examined: ScoredSummary, record: number) => Promise<Result>,
  observer: Observer,
): Promise<Result[]> {
  const { summarizer } = request;
  const sources = mapRecords(records, sourceOf);
  const texts = mapRecords(records, summaryOf);
  const groups = [...groupBy(records.keys(), (i) => sources[i])];
  const read = [];
  for (const [text, own] of groups) {
    const source = await readSource(text);
    const summaries = own.map((i) => readSummary(texts[i], source));
    const { truncated } = atRecord(records[own[0]], records, () => frameOf(summarizer, source));
    for (const [k, i] of own.entries()) atRecord(records[i], records, () => tokensOf(summarizer, summaries[k]));
    read.push({ own, source, summaries, truncated });
  }
  const cut = read.filter(({ truncated }) => truncated).length;
  if (cut > 0)
    warn(
      observer,
      `The model reads only the first ${summarizer.maxSourceTokens} tokens of ${cut} of the ${read.length} sources.`,
    );

  const progress = startTask(observer, `reading ${read.length} sources with ${summarizer.name}`);
  const results: Result[] = [];
  for (const [done, { own, source, summaries }] of read.entries()) {
    const findings = await scoreSummaries(request, source, summaries, { signal: observer.signal });
    for (const [k, i] of own.entries())
      results[i] = await use({ source, summary: summaries[k], findings: findings[k] }, i);
    progress((done + 1) / read.length);
  }
  return results;
}
