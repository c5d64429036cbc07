// What `ground` writes. A browser page can import it.
import type { Skipped } from "../entailment/claims.ts";
import { mean } from "../stats/describe.ts";
import type { Span } from "../text/span.ts";

/** Above this risk, a word, a claim or a summary is flagged. */
export const DOUBTFUL = 0.5;

export const roundedRisk = (risk: number): number => Number(risk.toFixed(4));

/** The riskiest claim's, raised a little by the others, so that a second error counts. They never raise it past 0.5. */
export function riskOfClaims(claims: readonly Claim[]): number {
  const [worst, ...others] = claims.map(({ risk }) => risk).sort((a, b) => b - a);
  const room = (worst > DOUBTFUL ? 1 : DOUBTFUL) - worst;
  return others.length === 0 ? worst : roundedRisk(worst + (room * mean(others)) / 2);
}

/** Rounded down, so that a figure just under a threshold never reads as the threshold. 0.57 × 100 falls short of 57. */
export const riskText = (risk: number): string => (Math.floor(100 * risk + 1e-9) / 100).toFixed(2);

/** The part of the source that bears most on a word. Offsets index `source`. */
export interface Evidence extends Span {
  /** The same word or a form of it, a different word that may stand for it, or failing those the closest sentence. */
  kind: "same" | "related" | "sentence";
  /** The sentence that holds it. */
  sentence: Span;
}

/** A run of characters between white space. Offsets index `summary`. */
export interface GroundedWord extends Span {
  text: string;
  /** From 0 to 1: the higher, the likelier a reader is to mark the word as unsupported. */
  risk: number;
  /** Null if nothing in the source resembles the word or its sentence. */
  evidence: Evidence | null;
  /** In plain words, for a person. The wording may change. */
  reason: string;
  /** What the checker gave, where another's verdict on its claim has changed that. */
  checker?: { risk: number; reason: string };
}

/** What `ground` adds to a record. */
export interface Grounding {
  source: string;
  summary: string;
  /** From 0 to 1. It is near that of the riskiest claim or, from a summarizer, the mean in the riskiest sentence. */
  risk: number;
  /** Whether the model could not read all that it should have. A checker picks its passages from the whole source. */
  truncated: boolean;
  words: GroundedWord[];
}

/** A sentence, a list's item or a table's row. Offsets index `summary`. */
export interface Claim extends Span {
  /** `supported` up to a risk of 0.5. Above it, `contradicted` if the source says otherwise. */
  verdict: "supported" | "unsupported" | "contradicted";
  risk: number;
  /** The sentences of `source` that bear most on it, in order. There are none if nothing resembles it. */
  evidence: Span[];
  /** The results of earlier releases have none. */
  judgedBy?: "checker" | "judge" | "person";
  /** What the checker found, if another has judged the claim. Its risk is then 0 or 1. */
  checker?: Pick<Claim, "verdict" | "risk" | "evidence">;
}

/** What `ground` adds to a record with a checker. */
export interface CheckedSummary extends Grounding {
  claims: Claim[];
  /** What was not checked. Offsets index `summary`. */
  skipped: Skipped[];
}

/** A record may have `claims` of its own, which a summarizer's grounding leaves alone. */
export function isChecked(record: object): record is CheckedSummary {
  const { claims, skipped } = record as Partial<CheckedSummary>;
  return isGrounded(record) && Array.isArray(skipped) && Array.isArray(claims) && Array.isArray(claims[0]?.evidence);
}

/** `explain` writes `words` too, without a risk. */
export function isGrounded(record: object): record is Grounding {
  const { words } = record as Partial<Grounding>;
  return Array.isArray(words) && typeof words[0]?.risk === "number" && words[0].evidence !== undefined;
}

/** A wrong figure in a sound sentence can have a low risk, and is worth a look whatever it has. */
export const isNewNumber = ({ text, evidence }: GroundedWord): boolean => /\d/.test(text) && evidence?.kind !== "same";
