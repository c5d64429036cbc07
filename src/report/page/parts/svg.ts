// SVG is built as elements and never from strings, so users' text cannot become markup.

const MARGIN = 12;
const NOT_XML = /[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

export function svgElement<Name extends keyof SVGElementTagNameMap>(
  name: Name,
  attributes: Record<string, string | number> = {},
  ...children: (Node | string)[]
): SVGElementTagNameMap[Name] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  element.append(...children);
  return withAttributes(element, attributes);
}

export function withAttributes<Own extends Element>(element: Own, attributes: Record<string, unknown>): Own {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** A file that looks the same outside the page, with a title, a margin and the theme's background. */
export function svgFile(title: string, figure: SVGSVGElement): string {
  const [width, height] = ["width", "height"].map((side) => Number(figure.getAttribute(side)) + 2 * MARGIN);
  const file = svgElement(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    svgElement("title", {}, title),
    svgElement("rect", { width, height, fill: "var(--panel)" }),
    withAttributes(figure, { x: MARGIN, y: MARGIN }),
  );
  const plain = new Map<string, string>();
  for (const element of file.querySelectorAll("*")) {
    for (const paint of ["fill", "stroke"]) {
      const colour = element.getAttribute(paint);
      if (!colour || colour === "none") continue;
      plain.set(colour, plain.get(colour) ?? plainColour(colour));
      element.setAttribute(paint, plain.get(colour) as string);
    }
  }
  return new XMLSerializer().serializeToString(file).replace(NOT_XML, "\uFFFD");
}

/** Drawing programs know neither CSS variables nor mixtures, so a colour is painted on the panel's and read back. */
function plainColour(colour: string): string {
  const probe = document.body.appendChild(document.createElement("span"));
  const canvas = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  for (const layer of ["var(--panel)", colour]) {
    probe.style.color = layer;
    canvas.fillStyle = getComputedStyle(probe).color;
    canvas.fillRect(0, 0, 1, 1);
  }
  probe.remove();
  return `rgb(${canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join()})`;
}

const TRANSPARENT = "rgba(0, 0, 0, 0)";
/** Of a line's box, the share above the baseline in common fonts. */
const ASCENT = 0.8;
const DASHES: Record<string, string> = { dashed: "4 2", dotted: "1 2" };

/** Redraws laid-out HTML, such as shaded text, as SVG shapes and text that slides and papers can take. */
export function pictureOf(root: HTMLElement): SVGSVGElement {
  const origin = root.getBoundingClientRect();
  const shapes: SVGElement[] = [];
  let width = origin.width;

  function placed(box: DOMRect): { x: number; y: number; width: number; height: number } {
    const [x, y] = [box.left - origin.left, box.top - origin.top];
    width = Math.max(width, x + box.width);
    return { x, y, width: box.width, height: box.height };
  }

  function drawBox(box: DOMRect, style: CSSStyleDeclaration): void {
    const place = placed(box);
    const rx = Number.parseFloat(style.borderTopLeftRadius);
    if (style.backgroundColor !== TRANSPARENT)
      shapes.push(svgElement("rect", { ...place, rx, fill: style.backgroundColor }));
    if (style.outlineStyle === "solid") {
      shapes.push(svgElement("rect", { ...place, rx, fill: "none", stroke: style.outlineColor, "stroke-width": 2 }));
    }
    const thickness = Number.parseFloat(style.borderBottomWidth);
    if (thickness === 0 || style.borderBottomColor === TRANSPARENT) return;
    const d = `M${place.x} ${place.y + place.height - thickness / 2}h${place.width}`;
    const dashes = DASHES[style.borderBottomStyle] ?? "none";
    shapes.push(
      svgElement("path", { d, stroke: style.borderBottomColor, "stroke-width": thickness, "stroke-dasharray": dashes }),
    );
  }

  function drawText(node: Text, style: CSSStyleDeclaration, shortening?: Shortening): void {
    const font = {
      fill: style.color,
      "font-family": style.fontFamily,
      "font-size": style.fontSize,
      "font-weight": style.fontWeight,
      "font-style": style.fontStyle,
      "text-decoration": style.textDecorationLine,
    };
    for (const { text, box } of linesOf(node, shortening)) {
      const { x, y, width, height } = placed(box);
      // The length is fixed so that the text keeps to its shading where the font is another.
      const place = { x, y: y + ASCENT * height, textLength: width, lengthAdjust: "spacingAndGlyphs" };
      shapes.push(svgElement("text", { ...place, ...font }, text));
    }
  }

  function draw(element: Element, outer?: Shortening): void {
    if (element.matches(".unsaved, .unseen, details:not([open]) > :not(summary)")) return;
    element.scrollLeft = 0;
    const style = getComputedStyle(element);
    for (const box of element.getClientRects()) drawBox(box, style);
    const shortening = shorteningOf(element, style) ?? outer;
    for (const child of element.childNodes) {
      if (child instanceof Text) drawText(child, style, shortening);
      else if (child instanceof Element) draw(child, shortening);
    }
  }

  draw(root);
  const size = { width: Math.ceil(width), height: Math.ceil(origin.height) };
  return svgElement("svg", { ...size, overflow: "visible" }, ...shapes);
}

/** Tells the letters that have given way to an ellipsis. The browser still lays them out, beyond their box. */
type Shortening = (letter: DOMRect) => boolean;

function shorteningOf(element: Element, style: CSSStyleDeclaration): Shortening | undefined {
  if (style.textOverflow !== "ellipsis" || element.scrollWidth <= element.clientWidth) return undefined;
  const [{ left, right }, em] = [element.getBoundingClientRect(), Number.parseFloat(style.fontSize)];
  return (letter) => (style.direction === "rtl" ? letter.left < left + em : letter.right > right - em);
}

/** The stretches of a text that lie on one line each, without the white space at their ends. */
function linesOf(node: Text, isHidden?: Shortening): { text: string; box: DOMRect }[] {
  const range = document.createRange();
  const boxOf = (start: number, end: number): DOMRect => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return range.getBoundingClientRect();
  };
  const lines: { start: number; end: number; top: number; mark?: string }[] = [];
  for (const { 0: letter, index: start } of node.data.matchAll(/\S/gu)) {
    const [end, line] = [start + letter.length, lines.at(-1)];
    const box = boxOf(start, end);
    const { top, height } = box;
    if (isHidden?.(box)) {
      if (line) line.mark = "…";
    } else if (line && Math.abs(top - line.top) <= height / 2) line.end = end;
    else if (height > 0) lines.push({ start, end, top });
  }
  return lines.map(({ start, end, mark = "" }) => ({
    text: node.data.slice(start, end) + mark,
    box: boxOf(start, end),
  }));
}
