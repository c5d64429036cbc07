// Whether a heading, a label or a preamble only names a subject, or states a fact that must be checked.
import { tagWords } from "../text/words.ts";

/** What the source knows, which decides whether a heading says anything new. */
export interface Known {
  hasNewFact(text: string): boolean;
  isName(text: string): boolean;
}

export interface HeadingRules {
  isSentence(text: string): Promise<boolean>;
  statesFact(text: string): Promise<boolean>;
  /** The length of a label such as "Risk: " that opens a line, if the line means the same without it. Else 0. */
  idleLabelLength(line: string): Promise<number>;
}

/** What the headings of any summary are made of. */
const GENERIC = new Set(
  `a an the of and & for in on at to from this that your you it its as so far we our me my
  summary summaries overview recap synopsis abstract digest gist tl dr tldr introduction intro conclusion background context
  executive brief short quick concise key main top important other further additional general overall following follows are is
  bottom line glance point takeaway highlight note detail fact finding figure number topic theme item action step next follow up
  decision outcome result lesson learned made taken raised discussed covered open question issue status update value description
  source reference answer response provided given above below requested news article text document passage story transcript
  content part section bullet root cause term`.split(/\s+/),
);

const LABEL = /^([^:.!?"]{1,60}): (?=\S)/;
const FULL_NAME = /^\p{Lu}\S* \p{Lu}/u;
/** As in "Launch delayed by a week", whose first word a tagger takes for a verb. */
const HEADLINE = /^(?!Wh|How)\S+ \p{L}+ed\b/u;
export const AMOUNT = /[$£€¥₹%]/;
/** Without an English tagger, a heading of this many words is taken for a statement. */
const LONG_HEADING = 7;

export function headingRules(known: Known, english: boolean): HeadingRules {
  const isSentence = async (text: string): Promise<boolean> =>
    english ? isClause(text) : text.split(" ").length >= LONG_HEADING || /[.。]$/.test(text);
  const statesFact = async (text: string): Promise<boolean> =>
    !isGeneric(text) &&
    (AMOUNT.test(text) || HEADLINE.test(text) || known.hasNewFact(text) || (await isSentence(text)));
  return {
    isSentence,
    statesFact,
    async idleLabelLength(line) {
      const [labelled, label] = LABEL.exec(line) ?? [];
      if (!labelled) return 0;
      if (isGeneric(label)) return labelled.length;
      // A name says who spoke, or who must act.
      if (known.isName(label) || FULL_NAME.test(label) || (await statesFact(label))) return 0;
      const rest = line.slice(labelled.length);
      return /^\p{Lu}/u.test(rest) && (await isSentence(rest)) ? labelled.length : 0;
    },
  };
}

export function isGeneric(heading: string): boolean {
  const words =
    heading
      .toLowerCase()
      .replace(/\b(part|section|step) \d+/, "")
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.every((word) => GENERIC.has(word) || GENERIC.has(word.replace(/s$/, "")));
}

/** Whether English words have a subject and then a verb, as "Backups are off" has and "Turned off backups" has not. */
async function isClause(text: string): Promise<boolean> {
  if (/^\s*(what|where|why|how|who|when)\b/i.test(text) && text.length < 60) return false;
  // In a title's capitals every word would be tagged as a name.
  const plain = /(?<!\S)\p{Ll}{4}/u.test(text) ? text : text.slice(0, 1) + text.slice(1).toLowerCase();
  const words = await tagWords(plain.slice(0, 400));
  const verb = words.findIndex(
    ({ pos, start, end }, i) => i > 0 && (pos === "VERB" || pos === "AUX") && !plain.slice(start, end).endsWith("ing"),
  );
  // Two words are mostly two nouns, whatever their tags.
  if (verb < 0 || (words.length === 2 && !plain.endsWith("ed"))) return false;
  // A first word such as "Breaches" is tagged as a verb, until an auxiliary shows that it is none.
  if (words[0].pos === "VERB") return verb <= 2 && words[verb].pos === "AUX";
  return words.slice(0, verb).some(({ pos }) => ["NOUN", "PROPN", "PRON", "DET"].includes(pos));
}
