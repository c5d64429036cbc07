// Sentences of the source, quoted where they are used. Each leads to its place in the source.
import type { ComponentChildren, VNode } from "preact";
import { type Span, spanAt } from "../../../text/span.ts";
import { clipped } from "../format.ts";

/** A source with no punctuation is one long sentence, so a quotation is bounded. */
export const LONGEST_QUOTE = 600;

export interface Sourced {
  source: string;
  /** Present if the source was a list of several. */
  documents?: readonly Span[];
}

/** The name of the document that holds a sentence, if the source has several. */
export function documentName({ documents }: Sourced, { start }: Span): string | undefined {
  return documents && `Document ${spanAt(documents, start) + 1} of ${documents.length}`;
}

interface QuotesProps {
  of: Sourced;
  sentences: readonly (Span & { note?: string })[];
}

export function Quotes({ of, sentences }: QuotesProps): VNode {
  return (
    <ul class="quotes">
      {sentences.map((sentence) => (
        <li key={sentence.start}>
          <ToSentence sentence={sentence}>
            <small>{[documentName(of, sentence), sentence.note].filter(Boolean).join(" · ")}</small>{" "}
            <span dir="auto">{clipped(of.source.slice(sentence.start, sentence.end), LONGEST_QUOTE)}</span>
          </ToSentence>
        </li>
      ))}
    </ul>
  );
}

/** The source gives each sentence that can be gone to a `data-start`. */
export function scrollToSentence({ start }: Span): void {
  document.querySelector(`[data-start="${start}"]`)?.scrollIntoView({ block: "nearest" });
}

export function ToSentence({ sentence, children }: { sentence: Span; children: ComponentChildren }): VNode {
  return (
    <button type="button" class="jump" title="Show in the source" onClick={() => scrollToSentence(sentence)}>
      {children}
    </button>
  );
}
