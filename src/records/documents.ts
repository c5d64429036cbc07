// A source that is given as a list of documents.
import type { Span } from "../text/span.ts";

const BETWEEN = "\n\n";

/** The documents as one text, and where each lies in it. An empty one keeps its place, so that the two lists match. */
export function joinDocuments(texts: readonly string[]): { source: string; documents: Span[] } {
  let next = 0;
  const documents = texts.map(({ length }) => {
    const start = next;
    next += length + BETWEEN.length;
    return { start, end: start + length };
  });
  return { source: texts.join(BETWEEN), documents };
}

/** Where each document lies in the source. A source that was no list is one, whatever the user's `documents` holds. */
export function documentsOf({ source = "", documents }: { source?: string; documents?: unknown }): Span[] {
  const spans: Span[] = Array.isArray(documents) ? documents : [];
  const follows = (span: Span, i: number): boolean =>
    span?.start === (i === 0 ? 0 : spans[i - 1].end + BETWEEN.length) && span.end >= span.start;
  return spans.every(follows) && spans.at(-1)?.end === source.length ? spans : [{ start: 0, end: source.length }];
}

/** The same, but only for a source of several documents. */
export function listedDocuments(record: Parameters<typeof documentsOf>[0]): Span[] | undefined {
  const documents = documentsOf(record);
  return documents.length > 1 ? documents : undefined;
}
