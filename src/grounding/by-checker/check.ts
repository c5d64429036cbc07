// A summary checked claim by claim: its verdicts, risks and evidence.
import { type Skipped, type Statement, splitClaims } from "../../entailment/claims.ts";
import type { SourceReader } from "../../entailment/readings.ts";
import type { SourceIndex } from "../../entailment/source-index.ts";
import { SumscopeError } from "../../errors.ts";
import type { Progress } from "../../observer.ts";
import { sigmoid } from "../../stats/regression/logistic.ts";
import { spanAt } from "../../text/span.ts";
import { splitWords } from "../../text/words.ts";
import {
  type CheckedSummary,
  type Claim,
  DOUBTFUL,
  type GroundedWord,
  riskOfClaims,
  roundedRisk,
} from "../grounding.ts";
import { evidenceOf, evidenceSpans } from "./evidence.ts";
import { type CheckerCoefficients, logOddsOf } from "./heads.ts";
import { type ClaimFacts, factsOf, measuresOf } from "./measures.ts";
import { isContradicted, reasonToDoubt, reasonToTrust } from "./reasons.ts";

export interface ReadSummary {
  summary: string;
  claims: { statement: Statement; parts: ClaimFacts[] }[];
  skipped: Skipped[];
}

/** Of a figure with another currency, kind or sign. The labelled data has too few for a head to learn from. */
const CONFLICT_LOG_ODDS = 3;

/** In log-odds. A checker half doubts a mere subject, such as "Fine print", and wholly doubts "Free fuel". */
const TITLE_ALLOWANCE = 0.8;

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
  const contradicts = (part: ClaimFacts): boolean => isContradicted(part, coefficients.contradictedAbove);
  const words = splitWords(summary).map((word): GroundedWord => {
    const around = skipped[spanAt(skipped, word.start)];
    const kind =
      around && around.start < word.end && word.start < around.end ? around.kind : "wording that states no fact";
    return { ...word, risk: 0, evidence: null, reason: `set aside as ${kind}` };
  });

  /** Gives its words their risks, and returns its own log-odds. */
  function judgePart(part: ClaimFacts, allowance: number): number {
    const measures = measuresOf(part, probe);
    const floors = part.words.map(({ terms }) =>
      terms.some(({ conflicts }) => conflicts) ? CONFLICT_LOG_ODDS : -Infinity,
    );
    const logOdds = Math.max(logOddsOf(coefficients.claims, measures) - allowance, ...floors);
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
        reason: risk > DOUBTFUL ? reasonToDoubt(source, part, word, contradicts(part)) : reasonToTrust(word),
      });
    }
    return logOdds;
  }

  const judged = claims.map(({ statement: { start, end, isTitle }, parts }): Claim => {
    const each = parts.map((part) => judgePart(part, isTitle ? TITLE_ALLOWANCE : 0));
    const logOdds = Math.max(...each);
    const risk = roundedRisk(sigmoid(logOdds));
    const failure = contradicts(parts[each.indexOf(logOdds)]) ? "contradicted" : "unsupported";
    const fails = risk > DOUBTFUL;
    const evidence = evidenceSpans(source, parts, fails);
    return { start, end, verdict: fails ? failure : "supported", risk, evidence, judgedBy: "checker" };
  });
  return {
    source: source.text,
    summary,
    risk: riskOfClaims(judged),
    truncated: claims.some(({ parts }) => parts.some(({ first }) => first.truncated)),
    claims: judged,
    skipped,
    words,
  };
}
