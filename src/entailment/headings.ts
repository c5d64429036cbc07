// Whether a heading, a label or a preamble's subject is shown to assert nothing. Any other is checked.
import { findFigures, isYear } from "../text/figures.ts";
import { stemOf } from "../text/stems.ts";
import type { Term } from "../text/terms.ts";
import { tagWords } from "../text/words.ts";

/** What the source knows, which decides whether a summary's words say anything new. */
export interface Known {
  /** The content words and figures of a phrase that the source lacks. */
  newTerms(phrase: string): Term[];
  isName(text: string): boolean;
  /** Whether the source speaks of a line's subject at that time. */
  isSaidAt(seconds: number, line: string): boolean;
}

export interface HeadingRules {
  isSentence(text: string): Promise<boolean>;
  /** False only for a phrase that names a subject, in the source's words or in those of any summary's headings. */
  mayAssert(text: string): Promise<boolean>;
  /** The length of a label such as "Risk: " that opens a line, if the line means the same without it. Else 0. */
  idleLabelLength(line: string): Promise<number>;
  /** Whether some words have an amount or a name that the source lacks. */
  isTelling(text: string): boolean;
  /** Whether a table's first row holds a key and its value, and not the names of columns. */
  isDataRow(cells: readonly string[]): Promise<boolean>;
}

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/).map(stemOf));

/** These say nothing even of an item that stands under them. */
const GENERIC = wordSet(
  `a an the of and for in on at to from this that your you it its as so far we our me my here are is were was
  summary overview recap synopsis abstract digest gist tl dr tldr introduction intro conclusion background context
  executive brief short quick concise key main top important other further additional general overall following
  bottom line glance point takeaway highlight note detail fact finding figure number topic theme item action step next up
  decision outcome result lesson learned made taken raised discussed covered open question issue status update value description
  source reference answer response provided given above below requested news article text document passage story transcript
  content part section bullet root cause term title field information json output
  what why how who happened required needed identified mentioned noted reached assigned`,
);
/** These name what a part of a summary is about, whatever its source. */
const SUBJECTS = wordSet(
  `meeting call conversation discussion minutes agenda attendees participants speakers parties people roles owner assignee
  task responsibilities obligations duties rights commitments due deadline date time timeline schedule milestones duration
  purpose objectives goals reason scope problem request concerns risks challenges blockers resolution solution impact
  recommendations proposals options plans outlook priorities feedback sentiment tone analysis insights considerations
  implications observations remarks comments quotes progress performance financial commercial legal technical pricing
  costs fees payment budget amount metric category type name clause provisions conditions customer agent miscellaneous
  changes events developments aspects areas specific particular level format length style version explanation
  clarification elaboration assistance help original essential relevant major core notable minor shorter longer
  structured support plain simple english pending outstanding`,
);

const LABEL = /^([^:.!?"]{1,60}): (?=\S)/;
const TITLE_LABEL = /summar|overview|recap|notes|title|topic|subject|tl;?dr|\b(?:part|section|step) \d/i;
const INNER_CAPITAL = /(?<=\p{Ll} )\p{Lu}\p{Ll}+/gu;
const FULL_NAME = /^\p{Lu}\S* \p{Lu}/u;
/** As in "Launch delayed by a week", whose first word a tagger takes for a verb. */
const HEADLINE = /^(?!Wh|How)(?:\S+ ){1,3}\p{L}+[^e]ed\b/u;
const AMOUNT = /[$£€¥₹%]/;
/** With one of these, the source's own words can say what it does not. */
const VERDICT = /\b(?:no|not|none|never|without|only|all|free|zero|full|up(?<!follow.up)|down)\b/i;
/** Without an English tagger, a heading of this many words is taken for a statement. */
const LONG_HEADING = 7;

export function headingRules(known: Known, english: boolean): HeadingRules {
  const isSentence = async (text: string): Promise<boolean> =>
    english ? isClause(text) : text.split(" ").length >= LONG_HEADING || /[.。]$/.test(text);
  /** Outside English the words of headings are not known, so one or two that the source lacks are let pass. */
  const hasNewWords = (text: string): boolean => {
    const terms = known.newTerms(text).filter(({ keys }) => !GENERIC.has(keys[0]) && !SUBJECTS.has(keys[0]));
    return terms.length > (english ? 0 : 2) || terms.some(({ figure }) => figure && !figure.spelled);
  };
  const hasValue = (text: string): boolean => {
    const [labelled, label] = LABEL.exec(text) ?? [];
    return !!labelled && !TITLE_LABEL.test(label) && !isSubject(text.slice(labelled.length).replace(/.* /, ""));
  };
  const mayAssert = async (text: string): Promise<boolean> =>
    hasValue(text) ||
    (!isGeneric(text) &&
      ([AMOUNT, HEADLINE, VERDICT].some((pattern) => pattern.test(text)) ||
        findFigures(text).some((figure) => figure.measure || figure.isCount) ||
        hasNewWords(text) ||
        (await isSentence(text))));
  return {
    isSentence,
    mayAssert,
    isTelling: (text) =>
      known.newTerms(text).some(({ figure }) => figure?.unit) ||
      hasNewWords(text.match(INNER_CAPITAL)?.join(" ") ?? ""),
    async idleLabelLength(line) {
      const [labelled, label] = LABEL.exec(line) ?? [];
      if (!labelled) return 0;
      if (isSubject(label) && TITLE_LABEL.test(label)) return labelled.length;
      // A name says who spoke, or who must act.
      if (!isGeneric(label) && (known.isName(label) || FULL_NAME.test(label) || (await mayAssert(label)))) return 0;
      const rest = line.slice(labelled.length);
      return /^\p{Lu}/u.test(rest) && !/; [^;]+: /.test(rest) && (await isSentence(rest)) ? labelled.length : 0;
    },
    async isDataRow([first, ...others]) {
      const isPair = english && others.length === 1 && !isGeneric(first);
      for (const cell of others.filter((each) => !isSubject(each))) {
        if (findFigures(cell).some(({ unit }) => unit) || (await isSentence(cell))) return true;
        if (english && others.length === 1 && isDescription(cell)) return true;
        const tags = (await tagWords(cell.toLowerCase())).map(({ pos }) => pos);
        const namesColumn = tags.at(-1) === "NOUN" && !known.isName(cell) && !VERDICT.test(cell);
        if (isPair && !namesColumn && !findFigures(cell).some(isYear)) return true;
      }
      return false;
    },
  };
}

/** A key such as "actionItems" is two words. */
function stemsOf(heading: string): string[] {
  const words = heading.replace(/\b(part|section|step) \d+/i, "").match(/\p{Lu}?[\p{Ll}\p{N}]+|[\p{L}\p{N}]+/gu) ?? [];
  return words.map((word) => stemOf(word.toLowerCase()));
}

export const isGeneric = (heading: string): boolean => stemsOf(heading).every((stem) => GENERIC.has(stem));

const isSubject = (phrase: string): boolean =>
  !/^open$/i.test(phrase) && stemsOf(phrase).every((stem) => GENERIC.has(stem) || SUBJECTS.has(stem));

/** A column's name is short, or opens or ends with a word such as "details" or "cost". */
function isDescription(cell: string): boolean {
  const words = cell.replace(/^(an?|the) /i, "").split(" ");
  return words.length > 2 && !isSubject(words[0]) && !isSubject(words[words.length - 1]);
}

/** Whether English words have a subject and then a verb, as "Backups are off" has and "Turned off backups" has not. */
export async function isClause(text: string): Promise<boolean> {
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
