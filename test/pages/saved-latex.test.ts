// What the pages save as LaTeX, under pdflatex. The tables of real views are compiled in report-layout.test.ts.
import { expect, test } from "vitest";
import { latexWords, lettersOf } from "../../src/report/page/parts/latex.ts";
import { latexColumns } from "../../src/report/page/parts/latex-table.ts";
import { compiled, PDFLATEX } from "../support/pdflatex.ts";

const latexTest = test.skipIf(!PDFLATEX);

const column = (kind, ...cells) => ({ kind, cells: cells.map(lettersOf) });

const AWKWARD = [
  String.raw`p ≥ 0.05 \input{x} 50% $5 a_b #1 {~^} --flag 👩‍🔬 中文 Việt Łódź ą «α»`,
  "W".repeat(150),
  "[1] *starred",
  "Привет, мир. ".repeat(60),
  "",
];

latexTest("no character is an error, is lost, or is wider than the layout allows for", async () => {
  const range = (from, to) => Array.from({ length: to - from }, (_, i) => String.fromCodePoint(from + i));
  const characters = [range(33, 0x250), range(0x391, 0x3ca), range(0x2010, 0x2040), [..."€™←↑→↓↔⇒∈−√∞∼≈≠≡≤≥▲😀"]];
  const letters = characters.flat().flatMap(lettersOf);
  const measured = letters.map(
    ({ tex, width }, i) => `\\setbox0\\hbox{\\small ${tex}}{\\small\\ifdim\\wd0>${width}em\\typeout{wide:${i}}\\fi}`,
  );
  const { log, faults } = await compiled([latexColumns([column("text", "≥")]), ...measured]);
  expect(faults).toEqual([]);
  expect([...log.matchAll(/^wide:(\d+)/gm)].map(([, i]) => letters[i].tex)).toEqual([]);
});

latexTest.each([10, 12])("tables and summaries of any text fit an article of %i points", async (points) => {
  const figures = Array.from({ length: 12 }, (_, i) =>
    column("number", `Difference in metric${i} from ${"M".repeat(40)}`, ...AWKWARD.map(() => "−0.459 [−0.501, 0.412]")),
  );
  const text = AWKWARD.join(" ");
  const mark = { label: "CT-Hard", colour: "F5D999" };
  const words = [...text.matchAll(/\S+/g)].map(({ 0: word, index }) => ({
    start: index,
    end: index + word.length,
    mark,
  }));
  const fragments = [
    latexColumns([column("text", "System", ...AWKWARD), column("prose", "Summary", ...AWKWARD), ...figures]),
    latexColumns([column("text", "Empty"), column("number", "Table")]),
    latexWords(text, words),
  ];
  expect((await compiled(fragments, { points })).faults).toEqual([]);
});

latexTest("the check itself sees a table that is too wide, and a character that is not set", async () => {
  const { faults } = await compiled([`\\begin{tabular}{l}${"W".repeat(60)}≥\\end{tabular}`]);
  expect(faults.join()).toMatch(/Unicode character.*Overfull/);
});

test("each part of a split table names the systems that share an id", () => {
  const figures = Array.from({ length: 12 }, (_, i) => column("number", `metric${i}`, "0.1", "0.2"));
  const tex = latexColumns([column("text", "Id", "a", "a"), column("text", "System", "ours", "theirs"), ...figures]);
  const parts = tex.split("\\midrule").slice(1);
  expect(parts.length).toBeGreaterThan(1);
  for (const part of parts) expect(part).toMatch(/^\na & ours & .*\na & theirs & /);
});

test("a table that is split keeps every cell beside its row's name, and text keeps its meaning", () => {
  const columns = Array.from({ length: 12 }, (_, i) => column("number", `metric${i}`, `0.${i}001`));
  const tex = latexColumns(columns.toSpliced(1, 0, column("text", "System", "≥ 中 --x")));
  const rows = tex.match(/(?<=\\midrule\n).*(?= \\\\)/g).map((row) => row.split(" & "));
  expect(rows.length).toBeGreaterThan(1);
  const isName = (cell) => cell.includes(String.raw`\unicodeor{≥}{$\geq$} \unicodeor{中}{[U+4E2D]} -{}-x`);
  expect(rows.flat().filter((cell) => !isName(cell))).toEqual(columns.map((_, i) => `0.${i}001`));
  expect(rows.filter((cells) => !cells.some(isName))).toEqual([]);
});
