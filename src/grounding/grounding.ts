// What `ground` writes. It imports only types, so that a browser page can import it.
import type { Span } from "../text/span.ts";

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
  /** From 0 to 1: the estimated chance that a reader would mark the word as unsupported. */
  risk: number;
  /** Null if nothing in the source resembles the word or its sentence. */
  evidence: Evidence | null;
  /** In plain words, for a person. The wording may change. */
  reason: string;
}

/** What `ground` adds to a record. */
export interface Grounding {
  source: string;
  summary: string;
  /** The mean risk of the words in the summary's riskiest sentence. */
  risk: number;
  /** Whether the model saw less than the whole source. Word overlap, alignment and probes always cover all of it. */
  truncated: boolean;
  words: GroundedWord[];
}

/** `explain` writes `words` too, without a risk. */
export function isGrounded(record: object): record is Grounding {
  const { words } = record as Partial<Grounding>;
  return Array.isArray(words) && typeof words[0]?.risk === "number" && words[0].evidence !== undefined;
}

/** A wrong figure in a sound sentence can have a low risk, and is worth a look whatever it has. */
export const isNewNumber = ({ text, evidence }: GroundedWord): boolean => /\d/.test(text) && evidence?.kind !== "same";
