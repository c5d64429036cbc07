// The layout of a text in Markdown, or in the plain text that resembles it. No character moves, so offsets stay true.
import { findFigures, isYear } from "./figures.ts";
import { withJsonAsList } from "./json-layout.ts";
import { findSentenceMarkers } from "./markers.ts";
import { LINE, splitSentences } from "./sentences.ts";
import { type Span, spansOf, trimSpan } from "./span.ts";
import { originalSpan, replaced, stretchOf } from "./tidy.ts";

export interface Block extends Span {
  /** A header is a table's first row, which names its columns. */
  kind: "heading" | "item" | "header" | "row" | "paragraph";
  /** How far its first line is indented. */
  indent: number;
  /** Of a table's row. */
  cells?: { header: string; value: Span }[];
}

export const isListed = ({ kind }: Block): boolean => kind !== "heading" && kind !== "paragraph";

export interface Mark extends Span {
  kind: "markup" | "citation";
}

export interface Layout {
  /** The text with spaces in place of the marks. */
  plain: string;
  blocks: Block[];
  marks: Mark[];
}

const SOURCE_WORD = "(?:sources?|docs?|documents?|passages?|refs?|cite|citation|chunk|pp?\\.)";
const NUMBERS = String.raw`\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,9}`;

/** Any of some patterns. They are tried only where `start` matches, since looking behind every character is slow. */
const anyAt = (start: string, patterns: string[], flags: string): RegExp =>
  new RegExp(`(?=${start})(?:${patterns.join("|")})`, flags);

const CITATION = anyAt(
  "[[(【<¹²³⁰-⁹]|http",
  [
    String.raw`\[\[?\^?${NUMBERS}\]\]?(?:\([^)\s]{1,500}\)|(?<=^ *\[\^?\d+\]):)?`,
    String.raw`[[(]${SOURCE_WORD}[ :_#]{0,2}${NUMBERS}(?:[,;] ?${SOURCE_WORD} ?${NUMBERS}){0,5}[\])]`,
    String.raw`【\d[^】\n]{0,60}】|<sup>[^<\n]{1,20}</sup>(?<=[.,\]]<sup>.*|\]</sup>)|(?<=[.,;])[¹²³⁰⁴-⁹]+`,
    String.raw`(?<=^[-*\s]{0,6}(?:\[\^?\d+\]:? |\d+\. |Sources?: )?)https?://\S+$`,
  ],
  "gimu",
);

const INLINE_MARKUP = anyAt(
  String.raw`[*~_\x60![\]<&\\\u2000-\u{10ffff}]|amp;`,
  [
    String.raw`\*{2,3}|~~|(?<!\S)_{1,3}(?=[^\s_])|(?<=[^\s_])_{1,3}(?![\p{L}\p{N}])|(?<![\p{L}\p{N}])\*(?=\S)|(?<=\S)\*(?![\p{L}\p{N}])`,
    // Code, and a link around its text.
    String.raw`\x60(?=[^\x60\n]{1,200}\x60)(?<!\x60\x60)|(?<=\x60[^\x60\n]{1,200})\x60|!?\[(?=[^\]\n]{0,200}\]\()|\]\([^)\s]*\)`,
    String.raw`</?(?:b|i|u|em|strong|span|code|mark|a|summary|answer)(?: [^<>\n]{0,200})?>|<\|\w{1,20}\|>|&(?:nbsp|[lr]dquo|quot);|(?<=&)amp;|\\(?=[$*_#.[\]()-])`,
    String.raw`(?<=^[ \t]{0,8}(?:[-*+] |#{1,6} )?)(?:(?![✅❌✔✖❎☑])\p{Extended_Pictographic}\ufe0f?)+(?= )`,
  ],
  "gmu",
);
const BREAKING_TAG = /<\/?(?:p|br|li|ul|ol|div|h[1-6])(?: [^<>\n]{0,200})?\/?>/gi;

/** A rule, a heading's underline, the line under a table's header, or a code fence. */
const WORDLESS_LINE = /^[\s\-=_*|:+#>—–─━]+$|^\s*(?:```|~~~)\s*\w*\s*$/u;
const OPENING =
  /^(?<indent>\s*)(?:> ?)*(?:(?<heading>#{1,6})\s+(?:\d{1,2}[.)]\s+)?|(?<bullet>(?:[-*+–—]\s+|[•◦▪‣·●]\s*|(?:\*\*)?\d{1,3}[.)](?:\*\*)?\s+|\(?(?:[a-z]|[ivx]{2,4}|\d\d?)\)\s+)(?:\[[ xX]\]\s+)?))?/u;
const BOLD_LINE = /^(\*\*|__)(?:(?!\1).)*[^.!?*_]\1:?\s*$/;
/** A full stop that has lost its space, as in "in March.Pirates stole". */
const LOST_SPACE =
  /(?<=[.!?"”)])(?<=[\p{Ll}\d]{2}[.!?]["”)]?)(?<!\b(?:Mr|Mrs|Ms|Dr|St|Prof)\.)(?=\p{Lu}\p{Ll}*[ ,'’]\s?[\p{L}\d])/gu;

/** The point of an ordinal or an abbreviation in other European languages, as in "am 5. April" or "Sra. Ruiz". */
const FOREIGN_POINT = /(?<=\b(?:\d\d?|Mio|Mrd|Nr|bzw|ca|ggf|inkl|vgl|Sra?|Dra|Mme|Sig))\.(?= )/g;

/** The text with `filler` in place of each character of some spans, which may overlap. */
export function blanked(text: string, spans: readonly Span[], filler = " "): string {
  const pieces: string[] = [];
  let from = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end <= from) continue;
    pieces.push(text.slice(from, Math.max(from, start)), filler.repeat(end - Math.max(from, start)));
    from = end;
  }
  return pieces.join("") + text.slice(from);
}

export function readLayout(given: string): Layout {
  const text = withJsonAsList(given);
  const breaks = [...findSentenceMarkers(text), ...spansOf(text, BREAKING_TAG)];
  const citations = spansOf(text, CITATION);
  const lined = blanked(blanked(text, citations), breaks, "\n");
  const { blocks, openings } = readBlocks(lined);
  const opened = blanked(lined, openings);
  const inline = spansOf(opened, INLINE_MARKUP);
  const marks = [
    ...citations.map((span): Mark => ({ ...span, kind: "citation" })),
    ...[...breaks, ...openings, ...inline].map((span): Mark => ({ ...trimSpan(text, span), kind: "markup" })),
  ];
  return { plain: blanked(opened, inline), blocks, marks: marks.filter(({ start, end }) => start < end) };
}

/** `openings` are bullets and their like, and the lines that hold only layout. */
function readBlocks(text: string): { blocks: Block[]; openings: Span[] } {
  const [blocks, openings]: [Block[], Span[]] = [[], []];
  const lines = spansOf(text, LINE).filter(({ start, end }) => /\S/.test(text.slice(start, end)));
  const textOf = (line?: Span): string => (line ? text.slice(line.start, line.end) : "");
  let headers: string[] | undefined;
  for (const [i, line] of lines.entries()) {
    const [own, next] = [textOf(line), textOf(lines[i + 1])];
    const hasCells = own.includes("|");
    if (!hasCells) headers = undefined;
    if (WORDLESS_LINE.test(own)) openings.push(line);
    else if (hasCells && next.includes("|") && next.includes("-") && WORDLESS_LINE.test(next)) {
      const cells = cellsOf(text, line).map((value) => ({ header: "", value }));
      const names = cells.map(({ value }) => textOf(value).replace(INLINE_MARKUP, "").trim());
      // Markdown has no table without a header, so a table of keys and values puts its first pair there.
      const isData = !textOf(lines[i + 2]).includes("|") || (names.length === 2 && hasAmount(names[1]));
      headers = isData ? [] : names;
      blocks.push({ ...line, kind: isData ? "row" : "header", indent: 0, cells });
    } else if (hasCells && (headers || /^\s*\|/.test(own))) {
      const cells = cellsOf(text, line).map((value, k) => ({ header: headers?.[k] ?? "", value }));
      blocks.push({ ...line, kind: "row", indent: 0, cells });
    } else {
      const { 0: opening, groups = {} } = OPENING.exec(own) as RegExpExecArray;
      const start = line.start + opening.length;
      openings.push({ start: line.start, end: start });
      const isHeading =
        groups.heading || (!groups.bullet && (BOLD_LINE.test(own.trim()) || /^\s*={3,}\s*$/.test(next)));
      const kind = isHeading ? "heading" : groups.bullet ? "item" : "paragraph";
      const last = blocks.at(-1);
      const runsOn =
        (last?.kind === "item" || last?.kind === "paragraph") && /^\r?\n$/.test(text.slice(last.end, line.start));
      if (kind === "paragraph" && runsOn) last.end = line.end;
      else blocks.push({ start, end: line.end, kind, indent: groups.indent.length });
    }
  }
  return { blocks, openings };
}

const hasAmount = (cell: string): boolean => findFigures(cell).some((figure) => !isYear(figure));

function cellsOf(text: string, line: Span): Span[] {
  const { start, end } = trimSpan(text, line);
  return spansOf(text.slice(start, end), /[^|]+/g).map((cell) => ({
    start: start + cell.start,
    end: start + cell.end,
  }));
}

/** A table's row is one sentence. */
export function sentencesOf(plain: string, block: Block, english: boolean): Span[] {
  if (block.cells) return [trimSpan(plain, block)];
  // The splitter looks only a few characters each way, which a blanked citation would fill.
  const closed = replaced(stretchOf(plain, block), / {2,}/g, " ");
  const { text } = closed;
  return splitSentences(english ? text : text.replace(FOREIGN_POINT, "_")).flatMap(({ start, end }) => {
    const cuts = [start, ...spansOf(text.slice(start, end), LOST_SPACE).map((cut) => start + cut.start), end];
    return cuts.slice(1).map((cut, i) => originalSpan(closed, { start: cuts[i], end: cut }));
  });
}
