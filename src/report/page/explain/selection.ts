// What is chosen in a document: a word and one of its tokens, a sentence, or a part that the run was asked about.
import { topIndices } from "../../../stats/describe.ts";
import { spanAt } from "../../../text/span.ts";
import type { DecisionDetails, DocumentDetails, DocumentOutline, Shadings } from "../../documents.ts";
import { type Changes, choiceAt, indexAt } from "../address.ts";
import { textIn } from "../format.ts";
import type { Live } from "./sentence-edits.tsx";

const TELLING_TAGS = ["NOUN", "PROPN", "VERB", "NUM", "X"];
const LEAST_PROBE = 0.05;

export const READINGS = ["modes", "citations"] as const;

export interface OpenDocument extends DocumentOutline {
  details: DocumentDetails;
}

/** What each of a document's panels is given. */
export interface ReadingProps {
  document: OpenDocument;
  selection?: Selection;
  /** Each decision's probability under the edits of the source. */
  edited?: readonly number[];
  live?: Live;
}

export interface Selection {
  text: string;
  shadings: Shadings;
  /** Indices into the words and the decisions, or else into the focus or the citations. */
  word?: number;
  decision?: number;
  focus?: number;
  citation?: number;
}

export function wordAddress(word?: number): Changes {
  return { word: word === undefined ? undefined : word + 1, token: undefined, focus: undefined, sentence: undefined };
}

export function documentAddress(document: number, word?: number): Changes {
  return { view: "document", doc: document + 1, ...wordAddress(word), ...(word !== undefined && { read: undefined }) };
}

/** A word's tokens, as indices into the decisions. */
export function decisionsOf({ words, details }: OpenDocument, word: number): number[] {
  const own = [words[word].decision];
  for (let next = own[0] + 1; details.decisions[next]?.start < words[word].end; next++) own.push(next);
  return own;
}

export function selectionIn(document: OpenDocument): Selection | undefined {
  const { words, summary, details } = document;
  const { citations = [], decisions } = details;
  const chosenWord = indexAt("word", words.length);
  // Where only citations were asked for, a word would show nothing in the source.
  const opensCited = chosenWord === undefined && !decisions.some(marksSource) && details.focus.length === 0;
  if (citations.length > 0 && choiceAt("read", READINGS, opensCited ? "citations" : "modes") === "citations") {
    const citation = indexAt("sentence", citations.length) ?? spanAt(citations, words[chosenWord ?? 0]?.start ?? 0);
    return { citation, text: textIn(summary, citations[citation]), shadings: {} };
  }
  const focus = indexAt("focus", details.focus.length);
  if (focus !== undefined) return { focus, text: details.focus[focus].text, shadings: details.focus[focus].shadings };
  if (words.length === 0) return undefined;
  const word = chosenWord ?? firstTellingWord(document);
  const own = decisionsOf(document, word);
  const decision = own[indexAt("token", own.length) ?? 0];
  const text = decision === own[0] ? textIn(summary, words[word]) : decisions[decision].text;
  return { word, decision, text, shadings: decisions[decision].shadings };
}

const marksSource = ({ shadings, sentenceP }: DecisionDetails): boolean =>
  sentenceP !== undefined || Object.keys(shadings).length > 0;

/** The sentence that by itself makes a token likeliest, unless even that one gives it next to nothing. */
export function bestSentence(decision: Partial<DecisionDetails>): number | undefined {
  const probes = decision.sentenceP ?? [];
  const [best] = topIndices(probes, 1);
  return probes[best] >= LEAST_PROBE ? best : undefined;
}

/** So that a document opens with its source already shaded. */
function firstTellingWord({ words, details }: OpenDocument): number {
  const fromSource = words.filter(({ decision }) => details.decisions[decision].mode === "CT");
  return Math.max(0, words.indexOf(fromSource.find(({ pos }) => TELLING_TAGS.includes(pos)) ?? fromSource[0]));
}
