import { barX, stackX, text } from "@observablehq/plot";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { MODES } from "../../../explain/modes.ts";
import { groupBy } from "../../../stats/describe.ts";
import type { Place, WordOutline } from "../../documents.ts";
import { count, percent } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { Chart } from "../parts/chart.tsx";
import { type Column, numberColumn } from "../parts/columns.tsx";
import { Table } from "../parts/table.tsx";
import { KINDS, type Kind, kindOf, LOOKS, type Thresholds } from "./modes.tsx";

const LABEL_WIDTH = 72;

/** Numbers of words. CT includes CT-Hard, as it does in the paper. */
type Tally = Record<Kind | "words", number>;

export function tallyOf(words: readonly Place[], thresholds: Thresholds): Tally {
  const counts = new Int32Array(KINDS.length);
  for (const word of words) counts[KINDS.indexOf(kindOf(word, thresholds))]++;
  const tally = Object.fromEntries(KINDS.map((kind, i) => [kind, counts[i]])) as Record<Kind, number>;
  return { ...tally, words: words.length, CT: tally.CT + tally["CT-Hard"] };
}

/** Without probes nobody knows which words are hard, so that column is left out. */
export function shareColumns(words: readonly Place[], decimals: number): Column<Tally>[] {
  const kinds = words.some(({ best }) => best !== undefined) ? KINDS : MODES;
  const format = (share: number): string => percent(share, decimals);
  return [
    numberColumn("Words", ({ words }) => words, count),
    ...kinds.map((kind) => numberColumn<Tally>(kind, (row) => row[kind] / row.words, format)),
  ];
}

export function Shares({ words, thresholds }: { words: readonly WordOutline[]; thresholds: Thresholds }): VNode {
  const rows = useMemo(() => {
    const byTag = [...groupBy(words, ({ pos }) => pos)].sort(([, a], [, b]) => b.length - a.length);
    const groups = words.length === 0 ? [] : [["All words", words] as const, ...byTag];
    return groups.map(([tag, own]) => ({ tag, ...tallyOf(own, thresholds) }));
  }, [words, ...Object.values(thresholds)]);
  const segments = rows.flatMap((row) =>
    MODES.filter((kind) => row[kind] > 0).map((kind) => ({ tag: row.tag, kind, share: row[kind] / row.words })),
  );
  const hard = rows.map(({ tag, words, LM, "CT-Hard": own }) => ({ tag, start: LM / words, end: (LM + own) / words }));

  function labelOf({ kind, share }: (typeof segments)[number], width: number): string {
    const spare = share * (width - LABEL_WIDTH) - 7 * kind.length;
    return spare > 40 ? `${kind} ${percent(share)}` : spare > 8 ? kind : "";
  }
  return (
    <div class="columns">
      <Chart
        title="Modes by part of speech"
        help={glossed`The share of each [part of speech] in each mode, commonest first. The strip under CT is its hard
          part.`}
        description="Stacked bars of the shares in the table beside it."
        inputs={[rows]}
        legend={KINDS.map((label) => ({ ...LOOKS[label], label, shape: "square" }))}
        draw={(width) => ({
          height: 30 * rows.length + 30,
          marginLeft: LABEL_WIDTH,
          marginTop: 0,
          marginBottom: 30,
          x: { domain: [0, 1], tickFormat: "%", label: null },
          y: { domain: rows.map(({ tag }) => tag), label: null, tickSize: 0, padding: 0.2 },
          marks: [
            barX(segments, {
              y: "tag",
              x: "share",
              fill: ({ kind }: { kind: Kind }) => LOOKS[kind].colour,
              fillOpacity: 0.55,
              stroke: "var(--panel)",
              title: ({ kind, share }) => `${kind} ${percent(share, 1)}`,
            }),
            barX(hard, { y: "tag", x1: "start", x2: "end", fill: LOOKS["CT-Hard"].colour, insetTop: 19 }),
            text(
              segments,
              stackX({ y: "tag", x: "share", dy: -1, fontSize: 11, text: (each) => labelOf(each, width) }),
            ),
          ],
        })}
      />
      <Table
        name="shares"
        title="Shares of words"
        help="Punctuation is left out. CT includes CT-Hard."
        rows={rows}
        columns={[{ name: "Part of speech", value: ({ tag }) => tag }, ...shareColumns(words, 1)]}
      />
    </div>
  );
}
