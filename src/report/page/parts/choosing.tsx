// Words and sentences to choose from, by the pointer or the keyboard.
import type { ComponentChildren, ComponentProps, VNode } from "preact";

export interface Choice {
  chosen?: number;
  choose(index: number): void;
}

export const ARROWS: Record<string, [across: number, up: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

const KEYS = { words: ["ArrowLeft", "ArrowRight"], rows: ["ArrowUp", "ArrowDown"] };

/** Makes the buttons in a `.summary`, or in `.rows`, one stop for Tab, within which the arrows, Home and End choose. */
export function choosing(
  index: number,
  { chosen, choose }: Choice,
  layout: keyof typeof KEYS,
): ComponentProps<"button"> {
  const [back, on] = KEYS[layout];
  return {
    type: "button",
    "aria-pressed": index === chosen,
    tabIndex: index === (chosen ?? 0) ? 0 : -1,
    onClick: () => choose(index),
    onKeyDown(event) {
      const group = event.currentTarget.closest(".summary, .rows");
      const buttons = group?.querySelectorAll<HTMLElement>("[aria-pressed]") ?? [];
      const to = { [back]: index - 1, [on]: index + 1, Home: 0, End: buttons.length - 1 }[event.key];
      if (to === undefined || !buttons[to] || event.altKey || event.metaKey) return;
      event.preventDefault();
      buttons[to].focus();
      choose(to);
    },
  };
}

export interface SentenceRow {
  side: ComponentChildren;
  text: ComponentChildren;
  /** Its place among the rows that can be chosen, if it is one. */
  index?: number;
  /** Goes under a row that cannot be chosen. */
  under?: ComponentChildren;
}

interface SentenceRowsProps {
  rows: readonly SentenceRow[];
  choice?: Choice;
  /** Goes under the chosen row. */
  children?: ComponentChildren;
}

/** One sentence to a row, each with its figure or verdict at its side. */
export function SentenceRows({ rows, choice, children }: SentenceRowsProps): VNode {
  function row({ side, text, index, under }: SentenceRow, i: number): VNode {
    const isChoice = choice && index !== undefined;
    const Row = (isChoice ? "button" : "div") as "button";
    const detail = isChoice ? index === choice.chosen && children : under;
    return (
      <li key={i}>
        <Row class="row" {...(isChoice && choosing(index, choice, "rows"))}>
          <span class="side">{side}</span>{" "}
          <span class="text" dir="auto">
            {text}
          </span>
        </Row>
        {detail && <div class="detail">{detail}</div>}
      </li>
    );
  }
  return <ol class="rows">{rows.map(row)}</ol>;
}
