import type { ComponentChildren, VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import { type Cell, toCsv } from "./csv.ts";
import { download } from "./download.ts";
import { svgFile } from "./svg.ts";

export interface PanelProps {
  title: string;
  help?: ComponentChildren;
  controls?: ComponentChildren;
  children?: ComponentChildren;
  /** Each adds a button that saves the panel's content. */
  svg?(body: HTMLElement): SVGSVGElement;
  csv?(): Cell[][];
  tex?(body: HTMLElement): string;
}

const FORMATS = { svg: "SVG", csv: "CSV", tex: "LaTeX" };

export function Panel({ title, help, controls, children, svg, csv, tex }: PanelProps): VNode {
  const id = useId();
  const body = useRef<HTMLDivElement>(null);
  const save = (format: keyof typeof FORMATS, content: () => string): VNode => (
    <button
      type="button"
      class="quiet"
      aria-label={`Save ${title} as ${FORMATS[format]}`}
      onClick={() => download(title, format, content())}
    >
      ↓ {FORMATS[format]}
    </button>
  );
  return (
    <section class="panel" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {svg && save("svg", () => svgFile(title, svg(body.current as HTMLElement)))}
        {csv && save("csv", () => toCsv(csv()))}
        {tex && save("tex", () => tex(body.current as HTMLElement))}
      </header>
      {help && <p class="help">{help}</p>}
      {controls && <div class="controls">{controls}</div>}
      <div ref={body} class="body">
        {children}
      </div>
    </section>
  );
}

/** Content that may be wider than a phone. The keyboard can scroll it too. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard.
    <section class="scroller" tabIndex={0} aria-label={`${label}, scrollable`}>
      {children}
    </section>
  );
}
