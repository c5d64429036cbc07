// The file in which people overrule the checker. It imports nothing of Node's, so that a browser page can write it.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { type Fact, PRESENT } from "../coverage/coverage.ts";
import type { Claim } from "../grounding/grounding.ts";

export const VERDICTS_FORMAT = "sumscope-verdicts";
export const VERDICTS_VERSION = 1;

type Subject = { claim: string; sourceDigest: string } | { fact: string; summaryDigest: string };

/** `id` and `note` are for whoever reads the file. They play no part in finding the claim or fact. */
export type PersonVerdict = Subject & {
  verdict: Claim["verdict"] | "covered" | "omitted";
  id?: string | number;
  note?: string;
};

/** A result of `ground`, `cover` or `review`, with its whole texts and its offsets in UTF-16. */
interface Texts {
  id?: string | number;
  source?: string;
  summary: string;
}

/** Other line endings or another wrapping leave a text the same. */
const plain = (text: string): string => text.normalize().replace(/\s+/g, " ").trim();

let last = { text: "", digest: "" };

/** Stands for a text, so that a file can be committed without it. */
export function digestOfText(text: string): string {
  // A source is asked for once for each of its summaries' claims.
  if (text !== last.text) last = { text, digest: bytesToHex(sha256(utf8ToBytes(plain(text)))).slice(0, 16) };
  return last.digest;
}

/** What a person says who finds a claim or a fact rightly or wrongly judged. */
export function verdictOn({ id, source = "", summary }: Texts, item: Claim | Fact, isRight = true): PersonVerdict {
  if ("presence" in item) {
    const verdict = item.presence >= PRESENT === isRight ? "covered" : "omitted";
    return { id, fact: plain(item.text), verdict, summaryDigest: digestOfText(summary) };
  }
  const opposite = item.verdict === "supported" ? "unsupported" : "supported";
  const claim = plain(summary.slice(item.start, item.end));
  return { id, claim, verdict: isRight ? item.verdict : opposite, sourceDigest: digestOfText(source) };
}

/** The same for any two verdicts on one claim of one source, or on one fact of one summary. */
export function subjectOf(given: Subject): string {
  return "claim" in given
    ? `claim ${given.sourceDigest} ${plain(given.claim)}`
    : `fact ${given.summaryDigest} ${plain(given.fact)}`;
}

/** The file's text. Of two verdicts on one subject the later stands, in the earlier's place, which keeps a diff short. */
export function verdictsFile(all: readonly PersonVerdict[]): string {
  const verdicts = [...new Map(all.map((each) => [subjectOf(each), each])).values()];
  return `${JSON.stringify({ format: VERDICTS_FORMAT, formatVersion: VERDICTS_VERSION, verdicts }, null, 2)}\n`;
}
