import type { VNode } from "preact";
import { textAround } from "../../../text/around.ts";
import type { Span } from "../../../text/span.ts";

const CHARACTERS_AROUND = 24;

interface InContextProps {
  text: string;
  span: Span;
  href: string;
  onPointerEnter?(): void;
}

/** A link that shows a word among its neighbours. */
export function InContext({ text, span, ...anchor }: InContextProps): VNode {
  const [before, after] = textAround(text, span, CHARACTERS_AROUND);
  return (
    <a class="context" dir="auto" {...anchor}>
      {before}
      <b>{text.slice(span.start, span.end)}</b>
      {after}
    </a>
  );
}
