// Sentence markers and reasoning, which metrics that compare wording would count as words.
import { option } from "../errors.ts";
import type { Warn } from "../observer.ts";
import type { InputRecord } from "../records/record.ts";
import { breakLinesAt, findReasoning, findSentenceMarkers } from "../text/markers.ts";
import type { Watch } from "./rouge/pitfalls.ts";
import type { RougeSettings } from "./rouge/settings.ts";

/** The record with its summary and references as they are to be scored. */
export function cleanRecord(record: InputRecord, { sentences, dropReasoning }: RougeSettings): InputRecord {
  if (sentences !== "markers" && !dropReasoning) return record;
  function clean(text: string): string {
    const answer = dropReasoning ? breakLinesAt(text, findReasoning(text)) : text;
    return sentences === "markers" ? breakLinesAt(answer, findSentenceMarkers(answer)) : answer;
  }
  const cleaned = { ...record };
  for (const field of ["summary", "reference"] as const) cleaned[field] &&= clean(cleaned[field]);
  for (const field of ["references", "priorReferences"] as const) cleaned[field] &&= cleaned[field].map(clean);
  return cleaned;
}

/** Warns, once each, of the markers and the reasoning that cleaned texts still hold. */
export function watchForMarkup(warn: Warn): Watch {
  const unseen = new Map([
    [findSentenceMarkers, `is scored as a word. Use ${option("sentences", "markers")} to read it as a line break.`],
    [findReasoning, `is a model's reasoning, and is scored too. Use ${option("dropReasoning")} to leave it out.`],
  ]);
  return (texts, label) => {
    for (const text of texts) {
      if (!text.includes("<") && !text.includes("[")) continue;
      for (const [find, advice] of unseen) {
        const [span] = find(text);
        if (!span) continue;
        const found = text.slice(span.start, span.end);
        unseen.delete(find);
        warn(`${label}: ${JSON.stringify(found.length > 30 ? `${found.slice(0, 30)}…` : found)} ${advice}`);
      }
    }
  };
}
