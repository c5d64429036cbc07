// Sentences to choose from, one to a row, each with its figure or verdict at its side.
import type { ComponentChildren, VNode } from "preact";
import { wordChoice } from "./word-choice.ts";

export interface SentenceRow {
  side: ComponentChildren;
  text: ComponentChildren;
  /** Its place among the rows that can be chosen, if it is one. */
  choice?: number;
  /** Goes under a row that cannot be chosen. */
  under?: ComponentChildren;
}

interface SentenceRowsProps {
  rows: readonly SentenceRow[];
  chosen?: number;
  choose?(choice: number): void;
  /** Goes under the chosen row. */
  children?: ComponentChildren;
}

export function SentenceRows({ rows, chosen, choose, children }: SentenceRowsProps): VNode {
  function row({ side, text, choice, under }: SentenceRow, i: number): VNode {
    const cells = (
      <>
        <span class="side">{side}</span>{" "}
        <span class="text" dir="auto">
          {text}
        </span>
      </>
    );
    if (choice === undefined || !choose) {
      return (
        <li key={i}>
          <div class="row">{cells}</div>
          {under && <div class="detail">{under}</div>}
        </li>
      );
    }
    return (
      <li key={i}>
        <button
          type="button"
          class="row"
          aria-pressed={choice === chosen}
          {...wordChoice(choice, chosen, choose, "rows")}
        >
          {cells}
        </button>
        {choice === chosen && <div class="detail">{children}</div>}
      </li>
    );
  }
  return <ol class="rows">{rows.map(row)}</ol>;
}
