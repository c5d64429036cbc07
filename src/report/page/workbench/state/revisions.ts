// What may happen to the edits of an explanation's source.
import type { Explanation } from "../../../../explain/explanation.ts";
import type { SentenceEdit } from "../../../documents.ts";
import type { Revision } from "./tables.ts";

export const UNCHANGED: Revision = { edits: [] };

export const areSameEdits = (a: readonly SentenceEdit[], b: readonly SentenceEdit[]): boolean =>
  JSON.stringify(a) === JSON.stringify(b);

/** No text restores the sentence. Scores last only as long as the edits that they are for. */
export function withEdit(revision: Revision, sentence: number, text?: string): Revision {
  const others = revision.edits.filter((edit) => edit.sentence !== sentence);
  const edits = text === undefined ? others : [...others, { sentence, text }].sort((a, b) => a.sentence - b.sentence);
  return areSameEdits(edits, revision.edits) ? revision : { edits, typing: revision.typing };
}

/** Closes the open box, and makes an edit of what it holds. */
export function withTypingApplied({ typing, ...revision }: Revision, { source, sentences }: Explanation): Revision {
  if (!typing) return revision;
  const { start, end } = sentences[typing.sentence];
  const text = typing.text.trim();
  return withEdit(revision, typing.sentence, text === source.slice(start, end) ? undefined : text);
}
