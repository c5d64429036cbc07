import type { VNode } from "preact";
import { textAround } from "../../../text/around.ts";
import type { Span } from "../../../text/span.ts";
import type { Column } from "./table.tsx";

const CHARACTERS_AROUND = 24;

interface InContextProps {
  text: string;
  span: Span;
  href: string;
  onPointerEnter?(): void;
}

/** A word's columns in a list: it is shown in its context, and saved with its offsets. */
export function wordColumns<Word extends Span & { text: string }>(
  contextOf: (word: Word) => Omit<InContextProps, "span">,
): Column<Word>[] {
  return [
    { name: "Start", value: ({ start }) => start, hidden: true },
    { name: "End", value: ({ end }) => end, hidden: true },
    {
      name: "Word",
      value: ({ text }) => text,
      kind: "prose",
      show: (word) => <InContext span={word} {...contextOf(word)} />,
    },
  ];
}

/** A link that shows a word among its neighbours. */
function InContext({ text, span, ...anchor }: InContextProps): VNode {
  const [before, after] = textAround(text, span, CHARACTERS_AROUND);
  return (
    <a class="context" dir="auto" {...anchor}>
      {before}
      <b>{text.slice(span.start, span.end)}</b>
      {after}
    </a>
  );
}
