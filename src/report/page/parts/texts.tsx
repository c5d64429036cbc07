// Users' texts on the page: whole, with marks on them, or quoted.
import type { ComponentChildren, VNode } from "preact";
import { type Span, spanAt } from "../../../text/span.ts";
import { clipped, textIn } from "../format.ts";

export function Passage({ look = "", children }: { look?: string; children: ComponentChildren }): VNode {
  return (
    <p class={`passage ${look}`} dir="auto">
      {children}
    </p>
  );
}

/** What a reader must know before trusting the results. */
export function Notices({ notes = [] }: { notes?: readonly ComponentChildren[] }): VNode {
  return <>{notes.map((note) => note && <p class="notice">{note}</p>)}</>;
}

export function Badge({ colour, children }: { colour: string; children: ComponentChildren }): VNode {
  return (
    <span class="badge" style={{ "--mode": colour }}>
      {children}
    </span>
  );
}

/** One entry of a `<dl>`. */
export const definition = (name: ComponentChildren, meaning: ComponentChildren): VNode => (
  <div>
    <dt>{name}</dt>
    <dd>{meaning}</dd>
  </div>
);

/** Marks of one kind, and how each is drawn around its part of a text. */
export interface Layer<Mark extends Span = Span> {
  marks: readonly Mark[];
  wrap(content: ComponentChildren, mark: Mark): ComponentChildren;
}

export function layerOf<Mark extends Span>(marks: readonly Mark[], wrap: Layer<Mark>["wrap"]): Layer {
  return { marks, wrap };
}

/** A text, or a stretch of it, with marks on it. Each layer lies inside those before it, and in one the first mark wins. */
export function marked(text: string, [layer, ...inner]: Layer[], stretch?: Span): ComponentChildren {
  const { start = 0, end = text.length } = stretch ?? {};
  if (!layer) return text.slice(start, end);
  const pieces: ComponentChildren[] = [];
  let at = start;
  for (const mark of layer.marks.toSorted((a, b) => a.start - b.start)) {
    const own = { start: Math.max(at, mark.start), end: Math.min(end, mark.end) };
    if (own.start >= own.end) continue;
    pieces.push(marked(text, inner, { start: at, end: own.start }), layer.wrap(marked(text, inner, own), mark));
    at = own.end;
  }
  return [...pieces, marked(text, inner, { start: at, end })];
}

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

/** Sentences of the source, each of which leads to its place there. */
export function Quotes({ of, sentences }: QuotesProps): VNode {
  return (
    <ul class="quotes">
      {sentences.map((sentence) => (
        <li key={sentence.start}>
          <ToSentence sentence={sentence}>
            <small>{[documentName(of, sentence), sentence.note].filter(Boolean).join(" · ")}</small>{" "}
            <span dir="auto">{clipped(textIn(of.source, sentence), LONGEST_QUOTE)}</span>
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
