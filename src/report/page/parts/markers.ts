// Every colour comes with a shape, so that no reading depends on colour alone.
import type { RenderFunction } from "@observablehq/plot";
import { svgElement } from "./svg.ts";

/** Each outline starts from the marker's centre. */
const SHAPES = {
  circle: (r: number) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  square: (r: number) => `m${-0.9 * r} ${-0.9 * r}h${1.8 * r}v${1.8 * r}h${-1.8 * r}`,
  up: (r: number) => `m0 ${-1.3 * r}l${1.2 * r} ${2.2 * r}h${-2.4 * r}`,
  down: (r: number) => `m0 ${1.3 * r}l${1.2 * r} ${-2.2 * r}h${-2.4 * r}`,
  diamond: (r: number) => `m0 ${-1.3 * r}l${1.3 * r} ${1.3 * r}l${-1.3 * r} ${1.3 * r}l${-1.3 * r} ${-1.3 * r}`,
  plus: (r: number) =>
    `m${-0.4 * r} ${-1.2 * r}h${0.8 * r}v${0.8 * r}h${0.8 * r}v${0.8 * r}h${-0.8 * r}v${0.8 * r}h${-0.8 * r}v${-0.8 * r}h${-0.8 * r}v${-0.8 * r}h${0.8 * r}`,
  hourglass: (r: number) => `m${-r} ${-r}h${2 * r}l${-2 * r} ${2 * r}h${2 * r}`,
};

export interface Pen {
  colour: string;
  shape: keyof typeof SHAPES;
}

/** An entry of a legend. */
export type Look = Pen & { label: string };

export interface Marker {
  x: number;
  y: number;
  radius?: number;
}

const SERIES_COLOURS = ["blue", "orange", "green", "purple", "red", "sky", "grey"];

/** The look of a chart's nth series. Pairs of colour and shape do not repeat before the 50th. */
export function seriesLook(label: string, n: number): Look {
  const shapes = Object.keys(SHAPES) as Look["shape"][];
  const shape = shapes[(n + Math.floor(n / shapes.length)) % shapes.length];
  return { label, colour: `var(--${SERIES_COLOURS[n % SERIES_COLOURS.length]})`, shape };
}

/** Markers at places in pixels. One path holds them all, since thousands of elements would be slow. */
export function markerPath(markers: readonly Marker[], { colour, shape }: Pen, opacity = 1): SVGPathElement {
  const outlines = new Map<number, string>();
  const d = markers.map(({ x, y, radius = 4 }) => {
    if (!outlines.has(radius)) outlines.set(radius, SHAPES[shape](radius).replace(/(\.\d\d)\d+/g, "$1"));
    return `M${Math.round(10 * x) / 10} ${Math.round(10 * y) / 10}${outlines.get(radius)}z`;
  });
  return svgElement("path", { d: d.join(""), fill: colour, "fill-opacity": opacity });
}

/** The same as a mark of a plot, at places in the data's units. */
export function markers(points: readonly Marker[], pen: Pen, opacity = 1): RenderFunction {
  return (_, { x, y }) => {
    const placed = points.map((point) => ({ x: x?.(point.x), y: y?.(point.y), radius: point.radius }));
    return markerPath(placed, pen, opacity);
  };
}

/** Left, bottom, right and top. */
export type Area = [number, number, number, number];

/** Rectangles in the data's units, likewise as one path. */
export function boxes(areas: readonly Area[], colour: string, opacity = 1): RenderFunction {
  return (_, { x, y }) => {
    const d = areas.map(([left, bottom, right, top]) => {
      const [x1, y1, x2, y2] = [x?.(left), y?.(bottom), x?.(right), y?.(top)].map((pixel) => pixel.toFixed(1));
      return `M${x1} ${y1}H${x2}V${y2}H${x1}z`;
    });
    return svgElement("path", { d: d.join(""), fill: colour, "fill-opacity": opacity });
  };
}
