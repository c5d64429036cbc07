const ENGLISH =
  /(?<!\p{L})(the|of|and|to|is|are|was|were|that|with|for|has|have|will|from|it|at|by|not|on|in|a)(?!\p{L})/giu;
/** The commonest words of other languages in Latin script that are no English words. */
const OTHER =
  /(?<!\p{L})(der|das|und|ist|nicht|wird|im|zu|für|ein|eine|el|la|los|las|de|del|que|en|y|por|una|le|les|et|est|des|du|à|il|di|che|è|da|não|em|het|een|och|är|på|og|się|nie|jest|ve|bir|dan|yang|và)(?!\p{L})/gu;
const SAMPLE = 5000;
/** A lead of this many common words settles a text's language, whatever it is about. */
const CLEAR_LEAD = 3;
/** English prose has one of its common words in about 20 letters, so a text that has none in this many is not English. */
const LETTERS_WITHOUT_ENGLISH = 200;

/** A rough test on the text's beginning. A text too short to tell counts as English. */
export function isEnglish(text: string): boolean {
  const { letters, isLatin, english, other, accented } = signsIn(text);
  return isLatin && other <= english + 1 && (english > letters / 100 || accented <= 2 + letters / 100);
}

/** A summary may be too short to tell. If most of its words are its source's, then so is its language. */
export function isEnglishSummary(summary: string, source: string): boolean {
  const { isLatin, english, other } = signsIn(summary);
  const [own, theirs] = [summary, source].map((text): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? []);
  const known = new Set(theirs);
  const followsSource =
    isLatin && Math.abs(english - other) < CLEAR_LEAD && 2 * own.filter((word) => known.has(word)).length > own.length;
  const judged = followsSource && signsIn(source).isLatin ? source : summary;
  const signs = signsIn(judged);
  return isEnglish(judged) && signs.letters < (signs.english + 1) * LETTERS_WITHOUT_ENGLISH;
}

function signsIn(text: string): Record<"letters" | "english" | "other" | "accented", number> & { isLatin: boolean } {
  const sample = text.slice(0, SAMPLE);
  const count = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  const letters = count(/\p{L}/gu);
  return {
    letters,
    isLatin: count(/\p{Script=Latin}/gu) >= letters / 2,
    english: count(ENGLISH),
    other: count(OTHER),
    accented: count(/(?![a-z])(?=\p{Script=Latin})\p{Ll}/gu),
  };
}
