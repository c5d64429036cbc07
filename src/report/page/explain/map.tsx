// The map of Xu and Durrett (2021).
import { type Markish, type PlotOptions, rect, text } from "@observablehq/plot";
import type { VNode } from "preact";
import type { Place } from "../../documents.ts";
import { counted, percent } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { Chart } from "../parts/chart.tsx";
import { type Area, boxes, type Marker, markers } from "../parts/markers.ts";
import { FARTHEST, HISTOGRAM, LEAST, MARGINS, MapBrush, mapLayout } from "./map-brush.tsx";
import { KINDS, type Kind, kindOf, LOOKS, type Thresholds } from "./modes.tsx";

const TICKS = [0, 0.5, 1, 1.5, 2];
/** Along each side of the map: the bins of its histogram, and the cells within which crowded words are merged. */
const [BINS, GRID] = [40, 50];
/** Past this many words, those of one mode that share a cell of the grid share a marker. */
const MOST_MARKERS = 3000;

interface MapProps {
  words: readonly Place[];
  thresholds: Thresholds;
  hasThirdModel?: boolean;
}

export function ModeMap(map: MapProps): VNode {
  const { words, thresholds } = map;
  return (
    <Chart
      title="Map of modes"
      help={glossed`Each word is placed by two [distances](Distance) from the summarizer with the source. Click a point
        or drag over an area to list its words.${words.length > MOST_MARKERS && " A larger marker stands for more words."}`}
      description={`A scatter plot of ${counted(words.length, "word")}, with a histogram on each margin. The table of shares has its figures.`}
      inputs={[words, ...Object.values(thresholds)]}
      legend={KINDS.map((label) => ({ ...LOOKS[label], label }))}
      draw={(width) => drawMap(map, width)}
      overlay={(width) => <MapBrush scale={mapLayout(width).scale} />}
    />
  );
}

export function drawMap({ words, thresholds, hasThirdModel }: MapProps, available: number): PlotOptions {
  const { width, height, scale } = mapLayout(available);
  const { near, far } = thresholds;
  const byKind = KINDS.map((): Place[] => []);
  const wordsOf = (kind: Kind): Place[] => byKind[KINDS.indexOf(kind)];
  for (const word of words) wordsOf(kindOf(word, thresholds)).push(word);
  const region = (kind: Kind, [x1, y1, x2, y2]: Area, total = wordsOf(kind).length): object => {
    const label = `${kind} ${percent(total / words.length, width < 480 ? 0 : 1)}`;
    return { x1, y1, x2, y2, colour: LOOKS[kind].colour, label };
  };
  const regions = [
    region("LM", [0, 0, near, near]),
    region("CT", [near, near, FARTHEST, FARTHEST], wordsOf("CT").length + wordsOf("CT-Hard").length),
    region("PT", [0, far, near, FARTHEST]),
    region("FT", [far, 0, FARTHEST, near]),
  ];
  const axis = { domain: [LEAST, HISTOGRAM.to], ticks: TICKS };
  const radius = Math.min(words.length > 600 ? 2.4 : 3.6, scale / 50);
  const markersOf = (own: Place[]): Marker[] =>
    words.length > MOST_MARKERS ? merged(own, scale) : own.map(({ x, y }) => ({ x, y, radius }));
  return {
    width,
    height,
    ...MARGINS,
    x: { ...axis, label: `x: distance of the ${hasThirdModel ? "nearer other" : "language"} model` },
    y: { ...axis, label: "y: distance without the source" },
    marks: [
      rect(regions, { x1: "x1", y1: "y1", x2: "x2", y2: "y2", fill: "colour", fillOpacity: 0.07, stroke: "colour" }),
      (["mixed", ...KINDS.slice(0, -1)] as const).map((kind) => markers(markersOf(wordsOf(kind)), LOOKS[kind], 0.8)),
      histogram(byKind, "x"),
      histogram(byKind, "y"),
      text(regions, {
        x: ({ x1, x2 }) => (x1 + x2) / 2,
        // Low in the tall CT region, where words are fewest.
        y: ({ y1, y2 }) => y1 + Math.min(y2 - y1, 0.5) / 2,
        text: "label",
        fontWeight: 700,
        fontSize: width < 480 ? 12 : 15,
        fill: "currentColor",
        stroke: "var(--panel)",
        strokeWidth: 4,
      }),
    ],
  };
}

const binOf = (distance: number, bins: number): number => Math.min(bins - 1, Math.floor((distance * bins) / FARTHEST));

/** One marker for each cell, on its first word. Its size grows with the logarithm of the number of words. */
function merged(words: readonly Place[], scale: number): Marker[] {
  const side = (scale * FARTHEST) / GRID;
  const cellOf = ({ x, y }: Place): number => binOf(x, GRID) * GRID + binOf(y, GRID);
  const counts = new Int32Array(GRID * GRID);
  const radiusOf = (count: number): number => side * Math.min(0.6, 0.16 + 0.05 * Math.round(Math.log2(count)));
  const firsts = words.filter((word) => counts[cellOf(word)]++ === 0);
  return firsts.map((word) => ({ x: word.x, y: word.y, radius: radiusOf(counts[cellOf(word)]) }));
}

/** Bars stacked by mode, along the top for x and along the right for y. The words come in the order of `KINDS`. */
function histogram(byKind: readonly Place[][], along: "x" | "y"): Markish {
  const tops = Array<number>(BINS).fill(0);
  const stacks = byKind.map((words) => {
    const bottoms = [...tops];
    for (const { x, y } of words) tops[binOf(along === "x" ? x : y, BINS)]++;
    return tops.map((top, bin) => ({ bin, bottom: bottoms[bin], top })).filter(({ bottom, top }) => top > bottom);
  });
  const [width, perWord] = [FARTHEST / BINS, (HISTOGRAM.to - HISTOGRAM.from) / Math.max(1, ...tops)];
  const turned = ([x1, y1, x2, y2]: Area): Area => (along === "x" ? [x1, y1, x2, y2] : [y1, x1, y2, x2]);
  const barOf = ({ bin, bottom, top }: (typeof stacks)[0][0]): Area =>
    turned([bin * width, HISTOGRAM.from + bottom * perWord, (bin + 0.9) * width, HISTOGRAM.from + top * perWord]);
  const base = boxes([turned([0, HISTOGRAM.from - 0.004, FARTHEST, HISTOGRAM.from])], "var(--line)");
  return [base, stacks.map((stack, i) => boxes(stack.map(barOf), LOOKS[KINDS[i]].colour))];
}
