// Tables that fit the page of a plain article with booktabs alone. Text wraps. What is still too wide or too long goes
// on in a further tabular, which repeats the rows' names or the heading.
import { sum } from "../../../stats/describe.ts";
import { fittingGroups } from "../format.ts";
import { fragment, type Letter, lettersOf, linesOf, texOf, widthOf, wordsOf } from "./latex.ts";

/** In ems of \small type, and in its lines: what an article of 10, 11 or 12 points has room for. */
const PAGE = { width: 35.5, lines: 34 };
const BETWEEN_COLUMNS = 1;
/** A column is made no narrower than this unless its content is. Nor does a word of any length make it wider. */
const NARROWEST = { number: 7, text: 8, prose: 13 };
const BOLD_WIDTH = 1.25;

type Text = (Letter & { bold?: boolean })[];

/** `cells` begin with the heading. */
interface LatexColumn {
  kind: keyof typeof NARROWEST;
  cells: Text[];
}

interface Sized extends LatexColumn {
  least: number;
  unwrapped: number;
}

/** The rows that a table shows, rounded as it shows them. */
export function latexTable(body: HTMLElement): string {
  const rows = [...(body.querySelector("table") as HTMLTableElement).rows].map(({ cells }) => [...cells]);
  return latexColumns(
    rows[0].map(({ classList }, i) => ({
      kind: (["number", "prose"] as const).find((kind) => classList.contains(kind)) ?? "text",
      cells: rows.map((row) => tidied(textOf(row[i]))),
    })),
  );
}

function textOf(node: Node): Text {
  if (!(node instanceof HTMLElement)) return lettersOf(node.textContent ?? "");
  const text = node.hidden ? [] : [...node.childNodes].flatMap(textOf);
  if (["b", "mark"].includes(node.localName))
    return text.map(({ tex, width }) => ({ tex, width: BOLD_WIDTH * width, bold: true }));
  // An interval goes under its figure whole.
  if (node.localName === "small" && node.closest("td.number")) {
    return [{ tex: `\\mbox{${texOf(text)}}`, width: widthOf(text) }];
  }
  return node.localName === "li" ? [...lettersOf(" • "), ...text] : text;
}

function tidied(text: Text): Text {
  const last = text.findLastIndex(({ tex }) => tex !== " ");
  return text.filter(({ tex }, i) => tex !== " " || (i > 0 && i < last && text[i - 1].tex !== " "));
}

export function latexColumns(columns: readonly LatexColumn[]): string {
  const all = columns.map(sized);
  const names = namingColumns(all);
  const roomFor = (group: Sized[]): number => sum(group.map(({ least }) => least + BETWEEN_COLUMNS));
  const groups = fittingGroups(
    all.filter((column) => !names.includes(column)),
    (group) => roomFor([...names, ...group]) <= PAGE.width + BETWEEN_COLUMNS,
  );
  const tabulars = groups.flatMap((group) =>
    tabularsOf(all.filter((column) => names.includes(column) || group.includes(column))),
  );
  return fragment(
    ["% Needs \\usepackage{booktabs}."],
    `{\\small\\setlength{\\tabcolsep}{${BETWEEN_COLUMNS / 2}em}\n${tabulars.join("\\par\\medskip\n")}\\par}`,
  );
}

/** A figure, such as the risk that leads a ranking, does not name its row. Nor does an id alone, if systems share it. */
function namingColumns(all: readonly Sized[]): Sized[] {
  const texts = all.filter(({ kind }) => kind === "text");
  const first = (all[0].kind === "number" && texts[0]) || all[0];
  const isShared = new Set(first.cells.map(texOf)).size < first.cells.length;
  const second = texts.find((column) => column !== first);
  return isShared && second && all.length > 2 ? [first, second] : [first];
}

function sized({ kind, cells }: LatexColumn): Sized {
  const widest = (texts: Text[]): number => texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);
  const unwrapped = widest(cells);
  // A heading may wrap to the width of what stands under it, in up to four lines.
  const body = kind === "number" ? cells.slice(1).flatMap(wordsOf) : cells.slice(1);
  const wanted = Math.max(widest(body), widest(wordsOf(cells[0])), widthOf(cells[0]) / 4);
  const unbreakable = widest(cells.flat().map((letter) => [letter]));
  return { kind, cells, unwrapped, least: Math.max(unbreakable, Math.min(wanted, NARROWEST[kind])) };
}

/** The spare width goes first to the columns that need least of it to stay on one line. The others share the rest. */
function widthsOf(columns: readonly Sized[]): number[] {
  let spare = PAGE.width - sum(columns.map(({ least }) => least)) - BETWEEN_COLUMNS * (columns.length - 1);
  const lackOf = ({ unwrapped, least }: Sized): number => unwrapped - least;
  const widths = new Map<Sized, number>();
  for (const column of columns.toSorted((a, b) => lackOf(a) - lackOf(b))) {
    const share = spare / (columns.length - widths.size);
    const width = lackOf(column) <= share ? column.unwrapped : column.least + share;
    widths.set(column, width);
    spare -= width - column.least;
  }
  return columns.map((column) => widths.get(column) as number);
}

function tabularsOf(columns: readonly Sized[]): string[] {
  const widths = widthsOf(columns);
  const wraps = columns.map(({ unwrapped }, i) => widths[i] < unwrapped);
  const isNumber = columns.map(({ kind }) => kind === "number");
  const format = widths.map((width, i) => (wraps[i] ? `p{${width.toFixed(2)}em}` : isNumber[i] ? "r" : "l"));

  /** A row has the lines of each cell. */
  const heightOf = (row: Text[][]): number => Math.max(...row.map(({ length }) => length));
  const [head, ...rows] = columns[0].cells.map((_, row) =>
    columns.map(({ cells }, i) => linesOf(cells[row], widths[i])),
  );
  const room = Math.max(PAGE.lines - heightOf(head), 1);
  const parts = rows.flatMap((row) =>
    Array.from({ length: Math.ceil(heightOf(row) / room) }, (_, part) =>
      row.map((lines) => lines.slice(part * room, (part + 1) * room)),
    ),
  );

  function written(row: Text[][]): string {
    const ragged = (i: number): string => (isNumber[i] ? "\\raggedleft " : "\\raggedright ");
    const cells = row.map((lines, i) => (wraps[i] ? ragged(i) : "") + cellOf(lines));
    // A ragged cell takes \\ for its own line break.
    return `${cells.join(" & ")} ${wraps.at(-1) ? "\\tabularnewline" : "\\\\"}`;
  }
  return fittingGroups(parts, (group) => sum(group.map(heightOf)) <= room).map((group) =>
    [
      `\\noindent\\begin{tabular}{@{}${format.join("")}@{}}`,
      "\\toprule",
      written(head),
      "\\midrule",
      ...group.map(written),
      "\\bottomrule",
      "\\end{tabular}",
    ].join("\n"),
  );
}

/** TeX breaks the lines itself, and is told where it may break inside a word. */
function cellOf(lines: readonly Text[]): string {
  const written = lines.map((line, i) => {
    const groups = fittingGroups(line, (group) => group[0].bold === group.at(-1)?.bold);
    const tex = groups.map((group) => (group[0]?.bold ? `\\textbf{${texOf(group)}}` : texOf(group))).join("");
    return i > 0 && lines[i - 1].at(-1)?.tex !== " " ? `\\allowbreak{}${tex}` : tex;
  });
  return written.join("");
}
