// The box that holds each part of a view, and saves it.
import type { ComponentChildren, VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import { type Cell, csvRow } from "../../../text/csv-row.ts";
import { pictureOf, svgFile } from "./svg.ts";

export interface PanelProps {
  title: string;
  help?: ComponentChildren;
  controls?: ComponentChildren;
  children?: ComponentChildren;
  /** Each adds a button that saves the panel's content. A plain `svg` saves it as it is laid out. */
  svg?: true | (() => SVGSVGElement);
  csv?(): Cell[][];
  tex?(body: HTMLElement): string;
}

const FORMATS = { svg: "SVG", csv: "CSV", tex: "LaTeX" };

export function Panel({ title, help, controls, children, svg, csv, tex }: PanelProps): VNode {
  const id = useId();
  const body = useRef<HTMLDivElement>(null);
  const picture = (): SVGSVGElement => (typeof svg === "function" ? svg() : pictureOf(body.current as HTMLElement));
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
        {svg && save("svg", () => svgFile(title, picture()))}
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

/** The mark at the start makes Excel read the file as UTF-8. */
export function toCsv(rows: readonly (readonly Cell[])[]): string {
  return `\uFEFF${rows.map((row) => `${csvRow(row)}\r\n`).join("")}`;
}

const TYPES = {
  csv: "text/csv",
  svg: "image/svg+xml",
  tex: "application/x-tex",
  json: "application/json",
  jsonl: "application/x-ndjson",
};
/** Long enough for the browser to have read the file. */
const KEPT_MS = 60_000;

export function download(title: string, extension: keyof typeof TYPES, content: string): void {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["sumscope"];
  const name = words.join("-").slice(0, 80);
  const href = URL.createObjectURL(new Blob([content], { type: TYPES[extension] }));
  Object.assign(document.createElement("a"), { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
