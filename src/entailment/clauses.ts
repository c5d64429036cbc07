// A long sentence as several short ones. A checker rarely accepts a sentence whose parts come from different places.
import { joined, type Rewritten, sliced } from "../text/tidy.ts";
import { type TaggedWord, tagWords } from "../text/words.ts";

interface Word extends TaggedWord {
  lower: string;
}

/** The words between two boundaries. `linked` says that a conjunction or a semicolon came first. */
interface Phrase {
  words: Word[];
  linked: boolean;
}

const CONJUNCTIONS = new Set("and but yet so while although though whereas because".split(" "));
const SUBORDINATING = new Set("while although whereas because".split(" "));
const NOUN_PHRASE = new Set(["DET", "ADJ", "NUM", "NOUN", "PROPN"]);
const OPENING = /^[("]$/;

const isVerb = (word?: Word): boolean => word?.pos === "VERB" || word?.pos === "AUX";
const isParticiple = ({ lower }: Word): boolean => lower.endsWith("ing");
const isFiniteVerb = (word: Word, i: number, words: readonly Word[]): boolean =>
  isVerb(word) && !isParticiple(word) && words[i - 1]?.lower !== "to";
const afterAdverbs = (words: readonly Word[]): Word | undefined => words.find(({ pos }) => pos !== "ADV");

/**
 * The clauses of an English sentence, each with a subject. Its own words keep their origins, and a borrowed subject has
 * none. A sentence that cannot be split comes back alone.
 */
export async function splitClauses(sentence: Rewritten): Promise<Rewritten[]> {
  const { text } = sentence;
  const words = (await tagWords(text)).map((word) => ({
    ...word,
    lower: text.slice(word.start, word.end).toLowerCase(),
  }));
  const textOf = (own: readonly Word[]): Rewritten => sliced(sentence, own[0].start, own[own.length - 1].end);
  const clauses: Rewritten[] = [];
  let main = { at: -1, subject: "", hasVerb: false };
  /** The clause that the last phrase went into, and the noun phrase that ended it. */
  let [last, antecedent] = [-1, [] as Word[]];
  const add = (...parts: (Rewritten | string)[]): number => clauses.push(joined(...parts)) - 1;

  const phrases = phrasesOf(words);
  for (const [p, { words: own, linked }] of phrases.entries()) {
    const verb = own.findIndex(isFiniteVerb);
    const first = afterAdverbs(own) ?? own[0];
    const isRelative = antecedent.length > 0 && /^(who|which)$/.test(own[0].lower) && own.length > 2;
    const isApposition = antecedent.at(-1)?.pos === "PROPN" && /^an?$/.test(own[0].lower) && !linked;
    if (isRelative) last = add(`${textOf(antecedent).text} `, textOf(own.slice(1)));
    else if (isApposition) last = add(`${textOf(antecedent).text} is `, textOf(own));
    else if (main.at < 0 || (main.hasVerb && linked && verb > 0 && !isVerb(first))) {
      last = add(textOf(own));
      main = { at: last, subject: textOf(verb > 0 ? own.slice(0, verb) : own).text, hasVerb: verb > 0 };
    } else if (!main.hasVerb) {
      clauses[main.at] = joined(clauses[main.at], last !== main.at && verb === 0 ? " " : glue(p), textOf(own));
      main = { at: main.at, subject: verb > 0 ? textOf(own.slice(0, verb)).text : main.subject, hasVerb: verb >= 0 };
      last = main.at;
    } else if (isVerb(first) && (linked || isParticiple(first)) && !/^(includ|accord|follow)/.test(first.lower)) {
      last = add(`${main.subject} ${isParticiple(first) ? "is " : ""}`, textOf(own));
    } else if (own[0].lower === "with" && own.some(isVerb)) last = add(textOf(own.slice(1)));
    else clauses[last] = joined(clauses[last], glue(p), textOf(own));
    const inner = own.slice(own.findLastIndex(({ pos }) => !NOUN_PHRASE.has(pos)) + 1);
    antecedent = inner.slice(
      Math.max(
        0,
        inner.findLastIndex(({ pos }) => pos === "DET"),
      ),
    );
  }
  return clauses.length > 1 ? clauses.map((clause) => joined(clause, ".")) : [sentence];

  /** What stood between a phrase and the one before it. */
  function glue(p: number): Rewritten {
    return sliced(sentence, phrases[p - 1].words[phrases[p - 1].words.length - 1].end, phrases[p].words[0].start);
  }
}

/** Breaks at commas and semicolons, and at a conjunction before a verb, but never within quotes or brackets. */
function phrasesOf(words: readonly Word[]): Phrase[] {
  const phrases: Phrase[] = [{ words: [], linked: false }];
  let closing: string | undefined;
  for (const [i, word] of words.entries()) {
    const { lower } = word;
    const current = phrases[phrases.length - 1];
    const next = afterAdverbs(words.slice(i + 1, i + 4));
    const opensClause = SUBORDINATING.has(lower)
      ? next?.lower !== "of"
      : lower === "but" || isVerb(next) || next?.pos === "PRON";
    const isLink =
      CONJUNCTIONS.has(lower) && i > 0 && (current.words.length === 0 || (opensClause && current.words.some(isVerb)));
    if (!closing && (lower === "," || lower === ";" || isLink)) phrases.push({ words: [], linked: lower !== "," });
    else if (i < words.length - 1 || lower !== ".") current.words.push(word);
    if (lower === closing) closing = undefined;
    else if (!closing && OPENING.test(lower)) closing = lower === "(" ? ")" : lower;
  }
  return phrases.filter(({ words }) => words.length > 0);
}
