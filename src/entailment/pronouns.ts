// A sentence that is read alone needs names in place of its pronouns.
import { joined, type Rewritten, sliced } from "../text/tidy.ts";

const CAPITALIZED = /(?:(?:Mr|Mrs|Ms|Dr)\.? )?\p{Lu}[\p{L}-]*(?: \p{Lu}[\p{L}-]*)*(?:'s)?/gu;
const THIRD_PERSON = /^(?:(He|She)|His|Her)(?=,? .*\w)/;

/** What follows a name in place of a pronoun's ending. */
const ENDINGS = new Map(
  Object.entries({
    " am": " is",
    " are": " is",
    "'m": " is",
    "'re": " is",
    " were": " was",
    " have": " has",
    "'ve": " has",
    "'ll": " will",
    "'d": " would",
    " do": " does",
    " don't": " doesn't",
  }),
);
/** Quotations are matched too, so as to be passed over, and so are the likes of "Phase I" and "thank you". */
const PERSONAL = new RegExp(
  String.raw`"[^"]*"|\b(?:(?:[Pp]hase|[Pp]art|[Tt]ype|[Cc]lass|War|Schedule) I|I mean|(?:[Tt]hank|[Ss]ee) you|[Yy]ou (?:know|all|both|guys))\b` +
    String.raw`|\b(I|me|[Mm]y|[Yy]our?)(${[...ENDINGS.keys()].join("|")})?(?![\w/'-]|\.\w)`,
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

/** What a speaker said, with their name in place of "I", and in place of "you" that of the only one who listens. */
export function inThirdPerson(said: string, speaker: string, listener?: string): string {
  return said.replace(PERSONAL, (whole, pronoun?: string, ending = "") => {
    const name = pronoun && (/^y/i.test(pronoun) ? listener : speaker);
    if (!pronoun || !name) return whole;
    return /my|your/i.test(pronoun) ? `${name}'s${ending}` : name + (ENDINGS.get(ending) ?? "");
  });
}
