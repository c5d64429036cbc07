import type { Explanation } from "../../../explain/explanation.ts";
import type { Span } from "../../../text/span.ts";
import type { SentenceEdit, SourceEdits } from "../../documents.ts";

type Cut = Pick<Explanation, "source" | "sentences" | "truncated">;

interface EditedPart {
  text: string;
  /** False where the model no longer reads the changed source. */
  isRead: boolean;
}

export interface ChangedSentence {
  /** Or else it was only pushed past the cut. */
  isEdited: boolean;
  /** None if it is struck out. */
  parts: EditedPart[];
}

interface EditedSource {
  text: string;
  /** Where each sentence now lies in the text. One that is struck out has no place. */
  places: (Span | undefined)[];
  /** The end of the source that was cut off. */
  heldBack: string;
}

/**
 * The source with some sentences replaced, and those whose new text is empty struck out. Text that was cut off is held
 * back, or striking a sentence would bring more of it into view and two things would change at once.
 */
export function editedSource({ source, sentences, truncated }: Cut, edits: readonly SentenceEdit[]): EditedSource {
  const changed = new Map(edits.map(({ sentence, text }) => [sentence, text]));
  let [text, gap] = [source.slice(0, sentences[0]?.start), ""];
  const places: EditedSource["places"] = [];
  for (const [i, { start, end }] of sentences.entries()) {
    const sentence = changed.get(i) ?? source.slice(start, end);
    const between = source.slice(end, sentences[i + 1]?.start ?? end);
    const following = between.slice(between.trimEnd().length);
    const isFirst = !places.some(Boolean);
    if (sentence) {
      text += (isFirst ? "" : gap) + sentence;
      places[i] = { start: text.length - sentence.length, end: text.length };
      // The released preset cuts each long sentence, and will cut it at the same place again.
      if (!changed.has(i)) text += between.trimEnd();
      gap = following;
    } else if (following.includes("\n") && !gap.includes("\n")) gap = following;
  }
  const rest = source.slice(sentences.at(-1)?.end);
  // The cut may have fallen within a word, whose first part is now gone.
  const space = changed.has(sentences.length - 1) && /^\S/.test(rest) ? " " : "";
  if (!places.some(Boolean)) return { text: "", places, heldBack: truncated ? rest : "" };
  return truncated ? { text, places, heldBack: space + rest } : { text: text + rest, places, heldBack: "" };
}

/** Those that were edited, and those that the edits have pushed out of the model's sight. */
export function changedSentences(cut: Cut, { edits, scored }: SourceEdits): Map<number, ChangedSentence> {
  const { text, places } = editedSource(cut, edits);
  const all = cut.sentences.map((_, i): [number, ChangedSentence] => {
    const [place, isEdited] = [places[i], edits.some(({ sentence }) => sentence === i)];
    return [i, { isEdited, parts: place ? partsOf(text, place, scored?.read) : [] }];
  });
  return new Map(all.filter(([, { isEdited, parts }]) => isEdited || parts.some(({ isRead }) => !isRead)));
}

/** A sentence's new text, divided where the model's reading stops and starts. `read` is absent if it read all. */
function partsOf(text: string, place: Span, read: readonly Span[] = [place]): EditedPart[] {
  const parts: EditedPart[] = [];
  let at = place.start;
  function take(until: number, isRead: boolean): void {
    const part = text.slice(at, Math.min(until, place.end));
    if (part) parts.push({ text: part, isRead: isRead || !part.trim() });
    at += part.length;
  }
  for (const { start, end } of read) {
    take(start, false);
    take(end, true);
  }
  take(place.end, false);
  return parts;
}
