// A summary checked claim by claim: its verdicts, risks and evidence.
import { type Skipped, type Statement, splitClaims } from "../../entailment/claims.ts";
import type { SourceReader } from "../../entailment/readings.ts";
import type { SourceIndex } from "../../entailment/source-index.ts";
import { SumscopeError } from "../../errors.ts";
import type { Progress } from "../../observer.ts";
import { sigmoid } from "../../stats/regression/logistic.ts";
import { type Span, spanAt } from "../../text/span.ts";
import { splitWords } from "../../text/words.ts";
import { type CheckedSummary, type Claim, DOUBTFUL, type GroundedWord, roundedRisk } from "../grounding.ts";
import { type CheckerCoefficients, logOddsOf, summaryLogOdds } from "./heads.ts";
import { type ClaimFacts, factsOf, measuresOf, sharesContent } from "./measures.ts";
import { evidenceOf, reasonOf } from "./reasons.ts";

export interface ReadSummary {
  summary: string;
  claims: { statement: Statement; parts: ClaimFacts[] }[];
  skipped: Skipped[];
}

/** Of a figure with another currency or sign. The labelled data has too few for a head to learn from. */
const CONFLICT_LOG_ODDS = 3;

/** All of the model's work. */
export async function readSummary(reader: SourceReader, summary: string, progress?: Progress): Promise<ReadSummary> {
  if (reader.source.sentences.length === 0)
    throw new SumscopeError("The source has no words, so nothing can be checked against it.");
  const { statements, skipped } = await splitClaims(summary, reader.source);
  if (statements.length === 0) {
    const kinds = [...new Set(skipped.map(({ kind }) => kind))].join(", ");
    throw new SumscopeError(
      `The summary makes no claim, so there is nothing to check. All of it was set aside as: ${kinds}.`,
    );
  }
  const words = splitWords(summary);
  const claims: ReadSummary["claims"] = [];
  for (const statement of statements) {
    const parts: ClaimFacts[] = [];
    for (const part of reader.partsOf(statement.hypothesis)) parts.push(await factsOf(reader, part, words));
    claims.push({ statement, parts: parts.filter((part) => part.words.length > 0) });
    progress?.(claims.length / statements.length);
  }
  return { summary, claims, skipped };
}

export function judgeSummary(
  source: SourceIndex,
  { summary, claims, skipped }: ReadSummary,
  coefficients: CheckerCoefficients,
): CheckedSummary {
  const probe = coefficients.probe && Float32Array.from(coefficients.probe);
  const words = splitWords(summary).map((word): GroundedWord => {
    const around = skipped[spanAt(skipped, word.start)];
    const kind =
      around && around.start < word.end && word.start < around.end ? around.kind : "wording that states no fact";
    return { ...word, risk: 0, evidence: null, reason: `set aside as ${kind}` };
  });

  /** Gives its words their risks, and returns its own log-odds. */
  function judgePart(part: ClaimFacts): number {
    const measures = measuresOf(part, probe);
    const floors = part.words.map(({ terms }) =>
      terms.some(({ conflicts }) => conflicts) ? CONFLICT_LOG_ODDS : -Infinity,
    );
    const logOdds = Math.max(logOddsOf(coefficients.claims, measures), ...floors);
    const own = floors.map((floor, i) => Math.max(floor, logOddsOf(coefficients, measures, i)));
    const riskiest = own.indexOf(Math.max(...own));
    for (const [i, word] of part.words.entries()) {
      // A claim and its words never disagree: one that fails has a flagged word, and one that passes has none.
      const disagrees = logOdds > 0 ? i === riskiest && own[i] <= 0 : own[i] > 0;
      const risk = roundedRisk(sigmoid(disagrees ? logOdds : own[i]));
      if (risk < words[word.index].risk) continue;
      Object.assign(words[word.index], {
        risk,
        evidence: evidenceOf(source, part, word),
        reason: reasonOf(part, word, risk > DOUBTFUL),
      });
    }
    return logOdds;
  }

  const judged = claims.map(({ statement: { start, end }, parts }) => {
    const each = parts.map(judgePart);
    const logOdds = Math.max(...each);
    const risk = roundedRisk(sigmoid(logOdds));
    const failure = isContradicted(parts[each.indexOf(logOdds)]) ? "contradicted" : "unsupported";
    const claim: Claim = {
      start,
      end,
      verdict: risk > DOUBTFUL ? failure : "supported",
      risk,
      evidence: evidenceSpans(source, parts),
    };
    return { claim, logOdds };
  });
  return {
    source: source.text,
    summary,
    risk: roundedRisk(
      sigmoid(
        summaryLogOdds(
          coefficients.summaries,
          judged.map(({ logOdds }) => logOdds),
        ),
      ),
    ),
    truncated: claims.some(({ parts }) => parts.some(({ narrow }) => narrow.truncated)),
    claims: judged.map(({ claim }) => claim),
    skipped,
    words,
  };
}

/** A checker also calls a claim contradicted by a passage on another subject, so most of its words must be there. */
function isContradicted({ narrow, last, words }: ClaimFacts): boolean {
  const content = words.flatMap(({ terms }) => terms).filter(({ isContent }) => isContent);
  if (content.some(({ conflicts }) => conflicts)) return true;
  const isOnSubject = content.filter(({ inPassage }) => inPassage).length >= content.length / 2;
  const hasOtherFigure = content.some(({ rival, same }) => rival && !same);
  return isOnSubject && (narrow.contradiction + last.contradiction) / 2 > (hasOtherFigure ? 0.1 : 0.5);
}

/** From the readings that doubt least. A passage that shares no content word with the claim is no evidence against it. */
function evidenceSpans({ sentences, said }: SourceIndex, parts: readonly ClaimFacts[]): Span[] {
  const indices = parts.flatMap(({ narrow, last, clauses, words }) => {
    const best = last.doubt < Math.min(0, narrow.doubt) ? last : narrow;
    const isUnrelated = best.doubt > 0 && !sharesContent(words);
    return isUnrelated ? [] : [best, ...clauses.filter(({ doubt }) => doubt < 0)].flatMap(({ evidence }) => evidence);
  });
  // "I" is no evidence without the line that says who speaks.
  const speakers = indices.flatMap((i) => (/\bI\b/.test(said(i)) ? (sentences[i].opensTurn ?? []) : []));
  return [...new Set([...indices, ...speakers])]
    .sort((a, b) => a - b)
    .map((i) => ({ start: sentences[i].start, end: sentences[i].end }));
}
