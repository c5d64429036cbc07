// Saves all that a page offers to save, and holds each file against the screen. Views, switches and buttons are found
// on the page itself, so a new one is covered without a word here.
// biome-ignore-all lint/performance/useDomNodeTextContent: only text that is on screen counts.
import { parseXml } from "@rgrove/parse-xml";
import { parse } from "csv-parse/sync";
import { expect } from "vitest";
import { openView, textsIn } from "./browser.ts";

/** Resolves to what was compared, as "View: Panel as FORMAT". Each choice of each switch is tried too. */
export async function expectSavedAsShown(page) {
  const compared = new Set();
  for (const view of await page.locator("nav a").allTextContents()) {
    await openView(page, view);
    const tried = new Set();
    do {
      for (const { name, format, file, shown } of await page.evaluate(saveAll)) {
        const faults = FAULTS[format](file, shown);
        expect.soft(faults, `${view}: ${name}, after [${[...tried]}]`).toEqual([]);
        compared.add(`${view}: ${name}`);
      }
    } while (await switchOnce(page, tried));
  }
  return [...compared];
}

async function switchOnce(page, tried) {
  const choices = page.locator('.switch [aria-pressed="false"]');
  const names = await choices.allTextContents();
  const next = names.findLastIndex((name) => !tried.has(name));
  if (next < 0) return false;
  tried.add(names[next]);
  await choices.nth(next).dispatchEvent("click");
  return true;
}

/** Runs in the page. Other tests take the files through the browser's downloads, which is far slower. */
async function saveAll() {
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const all = (root, selector) => [...root.querySelectorAll(selector)];

  /** In the units of its axes, where a chart has drawn its points, lines and bars. */
  function drawnIn(chart) {
    const places = [
      ...all(chart, '[aria-label="dot"] circle').map(({ cx, cy }) => ({ x: cx.baseVal.value, y: cy.baseVal.value })),
      ...all(chart, '[aria-label="line"]:not([stroke-dasharray]):not([clip-path]) path').flatMap((path) =>
        [...(path.getAttribute("d") ?? "").matchAll(/([\d.]+),([\d.]+)/g)].map(([, x, y]) => ({ x: +x, y: +y })),
      ),
      ...all(chart, '[aria-label="rect"] rect').map(({ y }) => ({ y: y.baseVal.value })),
    ];
    return ["x", "y"].flatMap((side) => {
      const { type, invert } = chart.scale(side) ?? {};
      return places.flatMap(({ [side]: at }) =>
        type === "linear" && at !== undefined
          ? { value: invert(at), within: Math.abs(invert(at + 1) - invert(at)) }
          : [],
      );
    });
  }

  function shownIn(body) {
    const unsaved = all(body, ".unsaved, .unseen");
    for (const element of unsaved) element.style.display = "none";
    const [chart, table] = [body.querySelector(".chart svg"), body.querySelector("table")];
    const cellsOf = (row) => [...row.cells].map((cell) => cell.innerText);
    const textsOf = (selector) => all(body, selector).map((each) => each.textContent);
    const shown = {
      text: body.innerText,
      width: Math.max(...[body, ...all(body, ".scroller")].map(({ scrollWidth }) => scrollWidth)),
      shortened: all(body, "*")
        .filter((each) => each.scrollWidth > each.clientWidth && getComputedStyle(each).textOverflow === "ellipsis")
        .filter(({ textContent }) => !textContent.endsWith("…")).length,
      words: all(body, ".word").map((word) => [".text", ".label"].map((part) => word.querySelector(part)?.textContent)),
      table: table?.matches(".data") ? [...table.rows].map(cellsOf) : undefined,
      sentences: all(body, "table.source tr[data-start]").map(cellsOf),
      links: all(body, ".pair + sup").map((number) => [number.previousSibling.textContent, number.textContent]),
      rows: textsOf(".rows .text"),
      figures: all(body, ".rows .side, .models, .matrix td")
        .map((each) => each.innerText)
        .join(" "),
      chart: chart && {
        texts: all(chart, "text").map(({ textContent }) => textContent),
        shapes: all(chart, "path, circle, rect, line").length,
        drawn: drawnIn(chart),
        description: chart.parentElement.ariaLabel,
        labels: chart.closest(".pinning")
          ? all(chart, '[aria-label$="tick label"] text').map((each) => each.textContent)
          : [],
      },
    };
    for (const element of unsaved) element.style.display = "";
    return shown;
  }

  const [{ createObjectURL }, { click }] = [URL, HTMLElement.prototype];
  const saved = [];
  for (const button of all(document, '.panel > header [aria-label^="Save "]')) {
    const name = button.ariaLabel.slice("Save ".length);
    const blobs = [];
    URL.createObjectURL = (blob) => blobs.push(blob) && createObjectURL(blob);
    HTMLAnchorElement.prototype.click = () => {};
    button.click();
    [URL.createObjectURL, HTMLAnchorElement.prototype.click] = [createObjectURL, click];
    const shown = shownIn(button.closest(".panel").querySelector(".body"));
    saved.push({ name, format: name.split(" ").at(-1), file: await blobs[0].text(), shown });
  }
  return saved;
}

const tight = (text) => text.replace(/[\s\p{Cc}\uFFFD]/gu, "");

const elementsIn = (node) => [node, ...(node.children ?? []).flatMap(elementsIn)];

const differences = (saved, shown) => (JSON.stringify(saved) === JSON.stringify(shown) ? [] : [{ saved, shown }]);

/** Whether a text is another, in which an ellipsis stands for any stretch. */
function isShortFor(short, whole) {
  const parts = tight(short).split("…");
  return new RegExp(`^${parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join(".*")}$`).test(
    tight(whole),
  );
}

function svgFaults(file, { chart, text, width, shortened }) {
  const figure = parseXml(file).root.children.at(-1);
  const elements = elementsIn(figure);
  if (chart) {
    const shapes = elements.filter(({ name }) => /^(path|circle|rect|line)$/.test(name)).length;
    return differences([textsIn(figure), shapes], [chart.texts, chart.shapes]);
  }
  const drawn = textsIn(figure).join("");
  const ellipses = (of) => of.split("…").length - 1;
  const outside = elements.filter(({ name, attributes: at }) => name === "text" && +at.x + +at.textLength > width + 1);
  return [
    ...(isShortFor(drawn, text) ? [] : [{ drawn, text }]),
    ...differences(ellipses(drawn), ellipses(text) + shortened),
    ...outside.map((each) => `outside the panel: ${each.text}`),
  ];
}

const FIGURE = /(<)?([−+-]?\d[\d,]*(?:\.(\d+))?(?:e[−+-]?\d+)?)(%)?/g;

/** Those figures of a text that no saved number gives, to the digits shown. A share may be shown in percent. */
function missingFigures(text, cells) {
  const numbers = cells.filter((cell) => cell.trim()).map(Number);
  return [...text.matchAll(FIGURE)].flatMap(([whole, below, digits, decimals = "", percent]) => {
    const value = Number(digits.replaceAll("−", "-").replaceAll(",", ""));
    const gives = (number) => (below ? number < value : Math.abs(number - value) < 10 ** -decimals.length);
    const scales = percent ? [100] : text.includes("%") ? [1, 100] : [1];
    return numbers.some((number) => scales.some((scale) => gives(scale * number))) ? [] : whole;
  });
}

const decimalsIn = (text) => (text.match(/<?[−+]?\d+\.\d+%?/g) ?? []).join(" ");

function csvFaults(file, shown) {
  // The apostrophe keeps a formula from being run.
  const [head, ...rows] = parse(file, { bom: true }).map((row) => row.map((cell) => cell.replace(/^'(?=\W)/, "")));
  if (shown.table) return tableFaults(head, rows, shown.table);
  if (shown.sentences.length > 0) return sourceFaults(head, rows, shown.sentences);
  const cells = [head, ...rows].flat();
  const { drawn = [], description = "", labels = [] } = shown.chart ?? {};
  const figures = decimalsIn(`${shown.figures} ${drawn.length > 0 ? "" : description}`);
  const compared = [figures, drawn, labels, shown.links, shown.rows];
  if (rows.length > 0 && compared.every(({ length }) => length === 0)) return ["nothing was compared"];
  const isLinked = ([word, numbers]) =>
    numbers.split(",").every((number) => rows.some((row) => row[0] === number && row.includes(word)));
  // A line may have a bullet or a citation around its claim.
  const isListed = (cell) => /\p{L}/u.test(cell) && shown.rows.some((line) => line.includes(cell));
  return [
    ...missingFigures(figures, cells),
    ...drawn.filter(({ value, within }) => !cells.some((cell) => cell && Math.abs(cell - value) <= within)),
    ...labels.filter((label) => !cells.some((cell) => isShortFor(label, cell))),
    ...shown.links.filter((link) => !isLinked(link)),
    ...rows.filter((row) => shown.rows.length > 0 && !row.some(isListed)),
  ];
}

/** Row by row, under the same headings. */
function tableFaults(head, rows, [headings, ...shown]) {
  return headings.flatMap((heading, i) => {
    const column = head.findIndex((name) => isShortFor(heading, name));
    if (column < 0) return `no column "${heading}"`;
    return shown.flatMap(({ [i]: cell }, at) => {
      const saved = rows[at].slice(column, column + 3);
      // A column of buttons has nothing to save.
      return cell === heading || isSavedAs(cell, saved) ? [] : { heading, cell, saved };
    });
  });
}

/** A figure's interval is in the two columns after it. A word is shown among its neighbours. */
function isSavedAs(cell, [saved, ...after]) {
  if (saved === "") return /^(–?|\(.*\))$/.test(tight(cell));
  if (/^\d{4}-\d\d-\d\dT/.test(saved)) return Math.abs(new Date(saved) - new Date(cell.replace(/\s/g, " "))) < 60_000;
  if (Number.isNaN(Number(saved)) || !/^\W*\d/.test(cell))
    return isShortFor(`…${saved}…`, cell) || isShortFor(cell, saved);
  const [figure, ...ends] = cell.match(FIGURE);
  const scales = /%|\[/.test(cell) && !/\.\d\d/.test(cell) ? [1, 100] : [1];
  const gives = (number, text) => scales.some((scale) => missingFigures(text, [`${scale * number}`]).length === 0);
  return gives(saved, figure) && ends.every((end, i) => gives(after[i], end));
}

/** Each sentence's rows spell it, and hold the figures and marks beside it. */
function sourceFaults(head, rows, sentences) {
  return sentences.flatMap(([number, text, ...beside]) => {
    const own = rows.filter((row) => row[head.indexOf("sentence")] === number);
    const under = (name) => own.map((row) => row[head.indexOf(name)] ?? "");
    const [edit] = under("edit");
    const spelt = edit && edit !== "(struck out)" ? edit : under(head.includes("token") ? "token" : "text").join("");
    const levels = beside.filter((cell) => cell !== text && /^−?\d/.test(cell)).join(" ");
    return [
      ...differences(tight(spelt), tight(text)),
      ...missingFigures(decimalsIn(levels), [under("probe")[0] ?? "", under("citation")[0] ?? ""]),
      ...["cited", "fused"].flatMap((mark) => differences(under(mark)[0] === "true", levels.includes(mark))),
    ];
  });
}

const SPELT = { backslash: "\\", asciitilde: "~", asciicircum: "^", less: "<", greater: ">", bar: "|" };

const unTeX = (tex) =>
  tight(
    tex
      .replace(/\\unicodeor\{(.)\}\{.*?\}/gu, "$1")
      .replace(/\$-\$|\$\\triangle\$/g, (sign) => (sign === "$-$" ? "−" : "▲"))
      .replace(/\\text(\w+)\{\}|\\([^a-z])|\\[a-z]+|[{}]/g, (_, name, escaped) => SPELT[name] ?? escaped ?? ""),
  );

function latexFaults(file, { table, words }) {
  if (!table) {
    const marked = file.slice(file.indexOf("{\\raggedright"));
    const labels = [...marked.matchAll(/\\marked\{\w+\}\{([\w-]+)\}/g)].map(([, label]) => label.slice(0, 2));
    return differences(
      [unTeX(marked.replace(/\\marked\{\w+\}\{[\w-]*\}/g, "")), labels],
      [tight(words.map(([text]) => text).join("")), words.flatMap(([, label]) => label?.trim().slice(0, 2) || [])],
    );
  }
  // A table that is split repeats its headings, and the columns that name its rows.
  const columns = new Map();
  for (const [, body] of file.matchAll(/\\toprule\n(.*?)\n\\bottomrule/gs)) {
    const lines = body.split("\n").filter((line) => line !== "\\midrule");
    const [head, ...rows] = lines.map((line) =>
      line
        .replace(/ \\\\$/, "")
        .split(" & ")
        .map(unTeX),
    );
    for (const [i, name] of head.entries())
      columns.set(name, (columns.get(name) ?? "") + rows.map((row) => row[i]).join(""));
  }
  return table[0].flatMap((heading, i) => {
    const [saved, shown] = [
      columns.get(tight(heading)),
      tight(
        table
          .slice(1)
          .map((row) => row[i])
          .join(""),
      ),
    ];
    return saved?.replaceAll("•", "").includes(shown.replaceAll("•", "")) ? [] : { heading, saved, shown };
  });
}

const FAULTS = { SVG: svgFaults, CSV: csvFaults, LaTeX: latexFaults };
