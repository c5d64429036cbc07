// A summary hardly ever entails a whole sentence of another text. So a sentence is cut into facts of one detail each.
import { splitClauses } from "../entailment/clauses.ts";
import { joined, type Rewritten, sliced, stretchOf } from "../text/tidy.ts";
import { type TaggedWord, tagWords } from "../text/words.ts";

/** A short sentence that can be read alone. */
export interface SmallFact {
  text: string;
  /** Where its own detail starts. The words before that are repeated from another fact, to say what it is about. */
  detail: number;
}

interface Word extends TaggedWord {
  lower: string;
}

const setOf = (words: string): Set<string> => new Set(words.split(" "));

/** A clause after one of these is true by itself, as one after "if" or "before" is not. */
const FACTUAL_LINKS = setOf("after when as since");
/** A phrase of time, place or cause says something of the verb. Any other may belong to the word before it. */
const CIRCUMSTANCES = setOf("in at on after before during when since until following despite amid because");
const OPENS_CLAUSE = setOf("after as because before since that to until when where which while who");
/** These tie their phrase to the word before it. */
const BINDING = setOf("of than per up out off down");
const NAMING = setOf("NOUN PROPN NUM");
const LEADS_ON = setOf("ADP AUX CCONJ DET PART SCONJ");
/** As in "just below" and "two days after". */
const QUALIFIED =
  /^(even|just|only|shortly|soon|such|well) |^(second|minute|hour|day|week|month|year)s? (after|before|since)$/;
const ATTRIBUTION =
  /,["']? (?:according to [^,]+|[^,]{1,80} (?:sa(?:ys?|id)|announced|confirmed|warn(?:s|ed)|heard|learned|told|suggests?|shows?|found|revealed|claimed))\.?$/;

/** Under a negation, a permission or a condition, a part of a sentence need not be true: "shall not send data [abroad]". */
const RESTRICTED =
  /n't\b|\b(?:[Nn](?:o|ot|ever|either|one|othing|obody)|cannot|may|[Oo]nly|[Ii]f|[Uu]nless|provided|except|excluding|[Ss]ubject to|entitled|(?:allow|permitt|bann|barr|prohibit|prevent|refus|fail|deni|alleg)ed|denies|forbid\w*)\b/;

const isVerb = ({ pos }: Word): boolean => pos === "VERB" || pos === "AUX";
const names = ({ pos }: Word): boolean => NAMING.has(pos);
const finiteVerbIn = (words: readonly Word[]): number =>
  words.findIndex((word, i) => i > 0 && isVerb(word) && !word.lower.endsWith("ing") && words[i - 1].lower !== "to");

/** The facts of an English sentence. None of its words is in the detail of two. */
export async function smallFacts(text: string): Promise<SmallFact[]> {
  if (RESTRICTED.test(text)) return [{ text: asSentence(trimmed(text)), detail: 0 }];
  const attribution = ATTRIBUTION.exec(text);
  const said = attribution ? text.slice(0, attribution.index + attribution[0].indexOf(" ")) : text;
  const facts: SmallFact[] = [];
  for (const event of await eventsOf(said)) {
    for (const clause of await clausesOf(event)) facts.push(...factsOf(clause, await wordsOf(clause.text)));
  }
  // That "reports say" so is no fact that matters, but that a named person does is one.
  const speaker = text.slice(said.length + 1);
  const isNamed = (await wordsOf(speaker)).filter(({ pos }) => pos === "PROPN").length > 1;
  if (isNamed && facts.length > 0) facts.push(extended(facts[0].text, ", ", speaker));
  return facts.map((fact) => ({ ...fact, text: asSentence(fact.text) }));
}

async function wordsOf(text: string): Promise<Word[]> {
  return (await tagWords(text)).map((word) => ({ ...word, lower: text.slice(word.start, word.end).toLowerCase() }));
}

/** "A man was held after a car hit a wall" tells of two. */
async function eventsOf(text: string): Promise<string[]> {
  const words = await wordsOf(text);
  const link = breaksIn(words).find((at, k, breaks) => {
    const next = words.slice(at + 1, breaks[k + 1]);
    const isClause = finiteVerbIn(next) > 0 && !isVerb(next[0]) && next[0].pos !== "PRON";
    return FACTUAL_LINKS.has(words[at].lower) && isClause && finiteVerbIn(words.slice(0, at)) > 0;
  });
  if (link === undefined) return [text];
  return [text.slice(0, words[link].start), ...(await eventsOf(text.slice(words[link + 1].start)))];
}

/** A participle, as in ", forcing people out", stays with its clause: its subject is too often guessed wrongly. */
async function clausesOf(text: string): Promise<SmallFact[]> {
  const clauses: Rewritten[] = [];
  const lastOrigin = ({ origins }: Rewritten): number => origins.findLast((origin) => origin >= 0) ?? 0;
  const detailOf = ({ origins }: Rewritten): number => origins.findIndex((origin) => origin >= 0);
  const whole = stretchOf(text);
  for (const clause of await splitClauses(whole)) {
    const [detail, before] = [detailOf(clause), clauses[clauses.length - 1]];
    const isParticiple = clause.text.slice(0, detail).endsWith(" is ") && !/^an? /i.test(clause.text.slice(detail));
    if (!isParticiple) clauses.push(clause);
    else {
      const rest = sliced(whole, lastOrigin(before) + 1, lastOrigin(clause) + 1);
      clauses[clauses.length - 1] = joined(sliced(before, 0, before.origins.indexOf(lastOrigin(before)) + 1), rest);
    }
  }
  return clauses.map((clause) => ({ text: clause.text, detail: detailOf(clause) }));
}

/** The words that open a phrase after a complete one, outside brackets and double quotes. */
function breaksIn(words: readonly Word[]): number[] {
  const breaks: number[] = [];
  const lastName = words.findLastIndex(names);
  let [isEnclosed, isComplete] = [false, false];
  for (const [i, word] of words.entries()) {
    if (isComplete && !isEnclosed && i < lastName && opensPhrase(words[i - 1], word, words[i + 1])) {
      breaks.push(i);
      isComplete = false;
    }
    // A verb needs what follows it, as "was charged" needs "with theft".
    if (isVerb(word) || names(word)) isComplete = names(word);
    if (/^["()]$/.test(word.lower)) isEnclosed = word.lower === '"' ? !isEnclosed : word.lower === "(";
  }
  const kept: number[] = [];
  for (const at of breaks.reverse()) if (!endsSubject(words.slice(at, kept[0]))) kept.unshift(at);
  return kept;
}

/** As "in Leeds was hurt" does, which cannot be parted from "a man". */
function endsSubject(phrase: readonly Word[]): boolean {
  const first = phrase.find(({ pos, lower }) => OPENS_CLAUSE.has(lower) || (pos === "AUX" && !lower.startsWith("be")));
  return first?.pos === "AUX";
}

function opensPhrase(before: Word, { pos, lower, start }: Word, after: Word): boolean {
  const isHyphenated = before.end === start || before.lower === "-" || after.lower === "-";
  const isRange = before.pos === "NUM" && after.pos === "NUM";
  const isQualified = QUALIFIED.test(`${before.lower} ${lower}`);
  if (isHyphenated || isRange || isQualified || LEADS_ON.has(before.pos) || BINDING.has(lower)) return false;
  const isParticiple = lower.endsWith("ing") && pos === "VERB" && before.lower === ",";
  return pos === "ADP" || isParticiple || CIRCUMSTANCES.has(lower) || /^(to|as|while|who|which|where)$/.test(lower);
}

/** The core, up to the verb's first complement, and then the core with each further phrase. */
function factsOf({ text, detail }: SmallFact, words: readonly Word[]): SmallFact[] {
  const verb = finiteVerbIn(words);
  const breaks = breaksIn(words).filter((at) => verb > 0 && at > verb && words[at].start > detail);
  const facts = [{ text: trimmed(text.slice(0, words[breaks[0]]?.start)), detail }];
  let core = facts[0].text;
  for (const [k, at] of breaks.entries()) {
    const phrase = words.slice(at, breaks[k + 1]);
    const context = CIRCUMSTANCES.has(phrase[0].lower) ? core : facts[k].text;
    const glue = words[at - 1].lower === "," ? ", " : " ";
    facts.push(extended(context, glue, text.slice(phrase[0].start, phrase[phrase.length - 1].end)));
    // What comes after another verb belongs to that verb.
    if (phrase.some(isVerb)) core = facts[k + 1].text;
  }
  return facts;
}

/** Without its closing punctuation, or a quotation mark that opened in an earlier sentence. */
function trimmed(text: string): string {
  const unquoted = /(?<!\p{L})["']./u.test(text.trimEnd()) ? text : text.replace(/(?<=[.,!?])["']\s*$/, "");
  return unquoted.replace(/[\s,;:–—-]{1,9}$/, "").replace(/(?<!\.\p{L})\.$/u, "");
}

function extended(context: string, glue: string, detail: string): SmallFact {
  return { text: context + glue + trimmed(detail), detail: context.length + glue.length };
}

function asSentence(text: string): string {
  const opened = text.replace(/^[a-z](?![a-z]*[A-Z])/, (letter) => letter.toUpperCase());
  return /[.!?]["']?$/.test(opened) ? opened : `${opened}.`;
}
