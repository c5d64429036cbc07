// A sentence that is read alone needs names in place of its pronouns.
import { joined, type Rewritten, sliced } from "../text/tidy.ts";

const CAPITALIZED = /(?:(?:Mr|Mrs|Ms|Dr)\.? )?\p{Lu}[\p{L}-]*(?: \p{Lu}[\p{L}-]*)*(?:'s)?/gu;
const THIRD_PERSON = /^(?:(He|She)|His|Her)(?=,? .*\w)/;

const FIRST_PERSON = new Map(
  Object.entries({
    "I am": " is",
    "I'm": " is",
    "I have": " has",
    "I've": " has",
    "I'll": " will",
    "I'd": " would",
    "I do": " does",
    "I don't": " doesn't",
    I: "",
    me: "",
    my: "'s",
    My: "'s",
  }),
);
/** Quotations are matched too, so as to be passed over, and so are the likes of "Phase I" and "I/O". */
const SPEAKERS_WORD = new RegExp(
  String.raw`"[^"]*"|\b(?:[Pp]hase|[Pp]art|[Tt]ype|[Cc]lass|War|Schedule) I\b|\b(?:${[...FIRST_PERSON.keys()].join("|")})(?![\w/-]|\.\w)`,
  "g",
);

/** Whether a sentence probably leans on the one before it. */
export const pointsBack = (sentence: string): boolean =>
  /^\W*(?:\w+\W+){0,2}?(?:he|she|it|they|his|her|its|their|this|these|those|such|thereafter)\b|^\W*(?:that|yes|yeah|no|sure)\b/i.test(
    sentence,
  );

export const hasPronoun = (sentence: string): boolean =>
  pointsBack(sentence) || /\b(?:it|them|him|her)\b/.test(sentence);

/** Replaces an opening "He" or "She" only where the sentence before opens with a name and has no other. */
export function withAntecedents(sentences: readonly Rewritten[], isName: (text: string) => boolean): Rewritten[] {
  let subject: string | undefined;
  return sentences.map((given) => {
    const [pronoun, isSubject] = THIRD_PERSON.exec(given.text) ?? [];
    const sentence =
      pronoun && subject ? joined(isSubject ? subject : `${subject}'s`, sliced(given, pronoun.length)) : given;
    const [first, ...others] = sentence.text.matchAll(CAPITALIZED);
    const isSole = first?.index === 0 && others.length === 0 && !first[0].endsWith("'s") && isName(first[0]);
    subject = isSole ? first[0] : undefined;
    return sentence;
  });
}

/** What a speaker said, with their name in place of "I". */
export function inThirdPerson(said: string, speaker: string): string {
  return said.replace(SPEAKERS_WORD, (word) => (FIRST_PERSON.has(word) ? speaker + FIRST_PERSON.get(word) : word));
}
