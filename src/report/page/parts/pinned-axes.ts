import type { PlotOptions } from "@observablehq/plot";

/** Copies of a chart's left and top labels and of its legend, which stay in view while it scrolls beneath them. */
export function pinnedAxes(
  chart: SVGSVGElement,
  { marginLeft = 0, marginTop = 0, height = 0 }: PlotOptions,
  inView: number,
): SVGSVGElement[] {
  function strip(sides: string, [top, width, bottom]: number[], part?: string): SVGSVGElement {
    const copy = chart.cloneNode() as SVGSVGElement;
    const own = { class: `pinned ${sides}`, width, height: bottom - top, viewBox: `0 ${top} ${width} ${bottom - top}` };
    for (const [name, value] of Object.entries(own)) copy.setAttribute(name, String(value));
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
