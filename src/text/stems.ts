import { perlStem } from "./porter.ts";
import { baseForm, isStopWord } from "./word-lists.ts";
import { lowerCase } from "./words.ts";

/** A word's runs of letters and of digits, in lower case and without a possessive ending. Punctuation has none. */
export function wordParts(word: string): string[] {
  const plain = lowerCase(word).replace(/'s(?!\p{L})/gu, "");
  return plain.match(/\p{N}+(?:[.,]\p{N}+)*|\p{L}[\p{L}\p{M}]*/gu) ?? [];
}

/** As ROUGE-1.5.5 stems, but for short content words too, or else "day" would not match "days", nor "won" "win". */
export function stemOf(part: string): string {
  return part.length > 3 || (part.length === 3 && !isStopWord(part)) ? perlStem(baseForm(part) ?? part) : part;
}
