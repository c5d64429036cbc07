import { option } from "../../errors.ts";
import type { Warn } from "../../observer.ts";
import { findSentenceMarkers } from "../../text/markers.ts";
import { splitSentences } from "../../text/sentences.ts";
import { isLiteral, type RougeSettings } from "./settings.ts";

/** Looks at a record's texts. `label` names the record. */
export type Watch = (texts: readonly string[], label: string) => void;

/** Warns, once each, of the two mistakes that give plausible but wrong scores. */
export function watchForPitfalls(settings: RougeSettings, seesSentences: boolean, warn: Warn): Watch {
  let watchLetters = readsOnlyAscii(settings);
  let watchLines = seesSentences && isLiteral(settings) && settings.sentences === "lines";
  return (texts, label) => {
    if (watchLetters && texts.some(losesMostLetters)) {
      watchLetters = false;
      warn(
        `${label}: the ${settings.profile} profile reads only the letters A to Z, and drops most of this text. ` +
          `Use ${option("profile", "unicode")}.`,
      );
    }
    if (watchLines && texts.some(hasSentencesOnOneLine)) {
      watchLines = false;
      warn(
        `${label}: a line holds several sentences, which lowers summary-level ROUGE-L and W. ` +
          `Use ${option("sentences", "auto")}, or put each sentence on its own line.`,
      );
    }
  };
}

export const readsOnlyAscii = ({ profile }: RougeSettings): boolean => profile.startsWith("rouge");

export function losesMostLetters(text: string): boolean {
  // The quickest test for plain ASCII.
  if (Buffer.byteLength(text) === text.length) return false;
  return text.replace(/\P{L}/gu, "").length > 2 * text.replace(/[^A-Za-z]/g, "").length;
}

function hasSentencesOnOneLine(text: string): boolean {
  // A text with markers gets other advice.
  return text.split("\n").some((line) => splitSentences(line).length > 1 && findSentenceMarkers(line).length === 0);
}
