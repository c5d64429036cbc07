import { dot, gridX, link } from "@observablehq/plot";
import type { VNode } from "preact";
import { clipped, fixed } from "../format.ts";
import { Chart, widthOf } from "../parts/chart.tsx";
import type { Look } from "../parts/markers.ts";
import type { OpenDocument } from "./selection.ts";
import { wordProbability } from "./summary.tsx";

const MOST_ROWS = 12;
const BEFORE: Look = { label: "before", colour: "var(--grey)", shape: "circle" };
const AFTER: Look = { label: "after the changes", colour: "var(--red)", shape: "square" };

interface MovementProps {
  document: OpenDocument;
  edited: readonly number[];
}

/** The words whose probability the edits moved most. */
export function Movement({ document, edited }: MovementProps): VNode {
  const words = document.words.flatMap(({ start, end, pos }, i) => {
    const [before, after] = [wordProbability(document, i), wordProbability(document, i, edited)];
    return pos === "PUNCT" ? [] : { text: document.summary.slice(start, end), start, before, after };
  });
  const rows = words
    .toSorted((a, b) => Math.abs(b.after - b.before) - Math.abs(a.after - a.before))
    .slice(0, MOST_ROWS)
    .map((word, row) => ({ ...word, row, text: clipped(word.text, 20) }));
  return (
    <Chart
      title="Words that moved most"
      help="A word's probability multiplies those of its tokens. The modes and the shading are still those of the unchanged source."
      description={rows.map(({ text, before, after }) => `${text}: ${fixed(before)} to ${fixed(after)}`).join("; ")}
      inputs={[edited]}
      legend={[BEFORE, AFTER]}
      csv={() => [
        ["word", "start", "before", "after"],
        ...words.map(({ text, start, before, after }) => [text, start, before, after]),
      ]}
      draw={() => ({
        height: 22 * rows.length + 44,
        marginTop: 0,
        marginBottom: 44,
        marginLeft: widthOf(rows.map(({ text }) => text)) + 18,
        x: { domain: [0, 1], label: "Probability", labelAnchor: "center", labelArrow: "none", inset: 4 },
        y: {
          type: "point",
          domain: rows.keys(),
          tickFormat: (row: number) => rows[row].text,
          label: null,
          tickSize: 0,
        },
        marks: [
          gridX(),
          link(rows, { y: "row", x1: "before", x2: "after", stroke: BEFORE.colour, strokeWidth: 2 }),
          dot(rows, { y: "row", x: "before", r: 4.5, fill: BEFORE.colour }),
          dot(rows, { y: "row", x: "after", r: 4.5, fill: AFTER.colour, symbol: "square" }),
        ],
      })}
    />
  );
}
