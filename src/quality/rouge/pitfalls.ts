import { option } from "../../errors.ts";
import type { Warn } from "../../observer.ts";
import { findReasoning, findSentenceMarkers } from "../../text/markers.ts";
import { splitSentences } from "../../text/sentences.ts";
import type { Span } from "../../text/span.ts";
import { isLiteral, type RougeSettings } from "./settings.ts";

/** Looks at a record's texts. `label` names the record. */
export type Watch = (texts: readonly string[], label: string) => void;

/** Warns, once each, of the mistakes that give plausible but wrong scores. Some touch only `rouge`, if that is used. */
export function watchForPitfalls(
  settings: RougeSettings,
  rouge: { seesSentences: boolean } | undefined,
  warn: Warn,
): Watch {
  const unseen = new Set<(text: string) => string | false>();
  if (rouge && readsOnlyAscii(settings)) {
    const letters = `the ${settings.profile} profile reads only the letters A to Z, and drops most of this text.`;
    unseen.add((text) => losesMostLetters(text) && `${letters} Use ${option("profile", "unicode")}.`);
  }
  if (rouge?.seesSentences && isLiteral(settings) && settings.sentences === "lines") {
    const lines = "a line holds several sentences, which lowers summary-level ROUGE-L and W.";
    const advice = `Use ${option("sentences", "auto")}, or put each sentence on its own line.`;
    unseen.add((text) => hasSentencesOnOneLine(text) && `${lines} ${advice}`);
  }
  if (isLiteral(settings)) {
    const markers = `is scored as a word. Use ${option("sentences", "markers")} to read it as a line break.`;
    const reasoning = `is a model's reasoning, and is scored too. Use ${option("dropReasoning")} to leave it out.`;
    unseen.add((text) => firstMarkup(text, findSentenceMarkers, markers));
    unseen.add((text) => firstMarkup(text, findReasoning, reasoning));
  }
  return (texts, label) => {
    for (const pitfall of unseen) {
      const warning = texts.map(pitfall).find(Boolean);
      if (!warning) continue;
      unseen.delete(pitfall);
      warn(`${label}: ${warning}`);
    }
  };
}

function firstMarkup(text: string, find: (text: string) => Span[], remark: string): string | false {
  const [span] = text.includes("<") || text.includes("[") ? find(text) : [];
  if (!span) return false;
  const found = text.slice(span.start, span.end);
  return `${JSON.stringify(found.length > 30 ? `${found.slice(0, 30)}…` : found)} ${remark}`;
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
