import { type PlotOptions, plot, type ScaleOptions } from "@observablehq/plot";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { shortNames } from "../format.ts";
import { type Look, markerPath } from "./markers.ts";
import { Panel, type PanelProps, Scroller } from "./panel.tsx";
import { svgElement, withAttributes } from "./svg.ts";

const FONT = { size: 12, family: "system-ui, sans-serif" };
const MARGINS = { marginLeft: 56, marginBottom: 44 };
const AXIS = { labelAnchor: "center", labelArrow: "none" } as const;
const LEGEND = { row: 20, marker: 14, gap: 16 };

const OUT_OF_SIGHT_MS = 120;

interface ChartProps extends Omit<PanelProps, "svg" | "children"> {
  /** What the chart shows, for those who cannot see it. */
  description: string;
  /** A chart that asks for more than the width given scrolls. */
  draw(width: number): PlotOptions;
  /** It is redrawn when one of these changes. */
  inputs: unknown[];
  legend?: readonly Look[];
  /** Keeps the legend, and the labels at its left and top, in view as it scrolls. */
  pinsAxes?: boolean;
  /** Lies over the chart, and is not saved with it. */
  overlay?(width: number): ComponentChildren;
}

export function Chart({ description, draw, inputs, legend = [], pinsAxes, overlay, ...panel }: ChartProps): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);

  const drawn = useRef<{ inputs: unknown[]; svg: SVGSVGElement }>();

  /** The chart as it should be now. It is drawn only if it is out of date. */
  function current(): SVGSVGElement {
    const { clientWidth } = frame.current as HTMLElement;
    const wanted = [clientWidth, ...inputs];
    if (!drawn.current || drawn.current.inputs.some((input, i) => input !== wanted[i])) {
      const options = { width: clientWidth, ...draw(clientWidth) };
      const svg = chartSvg(options);
      addLegend(svg, legend, clientWidth);
      drawn.current = { inputs: wanted, svg };
      const pinned = pinsAxes ? pinnedAxes(svg, options, clientWidth) : [];
      holder.current?.replaceChildren(svg, ...pinned);
    }
    return drawn.current.svg;
  }

  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    setWidth(element.clientWidth);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    // A chart that is out of sight waits until those in sight are on screen.
    if ((frame.current as HTMLElement).getBoundingClientRect().top < innerHeight) return void current();
    const timer = setTimeout(current, OUT_OF_SIGHT_MS);
    return () => clearTimeout(timer);
  }, [width, ...inputs]);

  return (
    <Panel {...panel} svg={() => current().cloneNode(true) as SVGSVGElement}>
      <Scroller label={panel.title}>
        <div ref={frame} class={pinsAxes ? "chart pinning" : "chart"}>
          <div ref={holder} role="img" aria-label={description} />
          {width > 0 && overlay?.(width)}
        </div>
      </Scroller>
    </Panel>
  );
}

export function chartSvg({ x, y, ...options }: PlotOptions): SVGSVGElement {
  const svg = plot({ ...MARGINS, ...options, x: { ...AXIS, ...x }, y: { ...AXIS, ...y } }) as SVGSVGElement;
  // Attributes, unlike Plot's own style sheet, are understood by every program that opens the saved file.
  svg.querySelector("style")?.remove();
  const font = { "font-size": FONT.size, "font-family": FONT.family };
  return withAttributes(svg, { ...font, overflow: "visible", "aria-hidden": true });
}

let ruler: OffscreenCanvasRenderingContext2D | undefined;

/** The room that the longest of some labels takes in a chart. */
export function widthOf(labels: readonly string[]): number {
  ruler ??= new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  ruler.font = `${FONT.size}px ${FONT.family}`;
  return labels.reduce((widest, label) => Math.max(widest, Math.ceil(ruler?.measureText(label).width ?? 0)), 0);
}

/** Below the plot and inside its SVG, so that a saved chart has it too. It keeps to the width that is in view. */
function addLegend(svg: SVGSVGElement, legend: readonly Look[], inView: number): void {
  if (legend.length === 0) return;
  const [width, height] = ["width", "height"].map((side) => Number(svg.getAttribute(side)));
  let [x, y] = [0, height + LEGEND.row - 4];
  const names = legend.map(({ label }) => label);
  const items = svg.appendChild(svgElement("g", { "aria-label": "legend" }));
  let right = width;
  for (const [i, label] of shortNames(names, 40).entries()) {
    const room = LEGEND.marker + widthOf([label]);
    if (x > 0 && x + room > inView) [x, y] = [0, y + LEGEND.row];
    const text = svgElement("text", { x: x + LEGEND.marker + 2, y: y + 4, "text-anchor": "start" }, label);
    items.append(markerPath([{ x: x + 6, y, radius: 4.5 }], legend[i]), text);
    right = Math.max(right, x + room + 2);
    x += room + LEGEND.gap;
  }
  const foot = y + LEGEND.row / 2;
  withAttributes(svg, { width: right, height: foot, viewBox: `0 0 ${right} ${foot}` });
}

/** Copies of a chart's left and top labels and of its legend, which stay in view while it scrolls beneath them. */
function pinnedAxes(chart: SVGSVGElement, options: PlotOptions, inView: number): SVGSVGElement[] {
  const { marginLeft = 0, marginTop = 0, height = 0 } = options;
  function strip(sides: string, [top, width, bottom]: number[], part?: string): SVGSVGElement {
    const own = { class: `pinned ${sides}`, width, height: bottom - top, viewBox: `0 ${top} ${width} ${bottom - top}` };
    const copy = withAttributes(chart.cloneNode() as SVGSVGElement, own);
    const content = part && chart.querySelector(`[aria-label="${part}"]`);
    if (content) copy.append(content.cloneNode(true));
    return copy;
  }
  const [right, foot] = [chart.width, chart.height].map(({ baseVal }) => baseVal.value);
  // The frame's line stays uncovered.
  const left = marginLeft - 1;
  return [
    strip("at-left", [0, left, height], "y-axis tick label"),
    strip("at-top", [0, right, marginTop - 1], "x-axis tick label"),
    strip("at-left at-top", [0, left, marginTop + 1]),
    strip("at-left at-foot", [height, Math.min(right, inView), foot], "legend"),
  ];
}

/** The y axis of a chart with a row for each label. Rows are numbered, since labels may repeat. */
export function rowAxis(labels: readonly string[]): ScaleOptions {
  return { type: "point", domain: labels.keys(), tickFormat: (row: number) => labels[row], label: null, tickSize: 0 };
}
