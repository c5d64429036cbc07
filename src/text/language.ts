const ENGLISH =
  /(?<!\p{L})(the|of|and|to|is|are|was|were|that|with|for|has|have|will|from|it|at|by|not|on|in|a)(?!\p{L})/giu;
/** The commonest words of other languages in Latin script that are no English words. */
const OTHER =
  /(?<!\p{L})(der|das|und|ist|nicht|wird|im|zu|für|ein|eine|el|la|los|las|de|del|que|en|y|por|una|le|les|et|est|des|du|à|il|di|che|è|da|não|em|het|een|och|är|på|og|się|nie|jest|ve|bir|dan|yang|và)(?!\p{L})/gu;
const SAMPLE = 5000;

/** A rough test on the text's beginning. A text too short to tell counts as English. */
export function isEnglish(text: string): boolean {
  const sample = text.slice(0, SAMPLE);
  const count = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  const letters = count(/\p{L}/gu);
  if (count(/\p{Script=Latin}/gu) < letters / 2) return false;
  const english = count(ENGLISH);
  const accented = count(/(?![a-z])(?=\p{Script=Latin})\p{Ll}/gu);
  return count(OTHER) <= english + 1 && (english > letters / 100 || accented <= 2 + letters / 100);
}
