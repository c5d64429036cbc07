import { endingsIn } from "./scripts.ts";
import { type Span, trimSpan } from "./span.ts";

/** Abbreviations that lead up to a name or another word, and so never close a sentence. */
const TITLES = new Set(
  `mr mrs ms messrs dr prof rev hon fr st mt ft gen col lt maj capt cpl sgt pte adm cmdr det insp supt gov sen rep
   pres cllr vs v e.g i.e cf approx`.split(/\s+/),
);

/** Abbreviations that lead up to a number. */
const BEFORE_NUMBERS = new Set(
  "no nos vol fig figs p pp art sec ch jan feb mar apr jun jul aug sep sept oct nov dec".split(" "),
);

/** Abbreviations that may close a sentence. Initials and dotted forms such as "U.S." are treated alike. */
const AMBIGUOUS = new Set("inc ltd co corp bros jr sr etc al ave blvd rd dept univ calif fla".split(" "));

/** Words that, capitalised, show that a sentence has begun after an ambiguous abbreviation. */
const OPENERS =
  /^\P{L}*(The|A|An|He|She|It|They|We|I|You|But|And|In|On|At|This|That|There|His|Her|However)(?![\p{L}.])/u;

/** Closing punctuation with its quotes and brackets, which pre-tokenized text sets off with a space. */
const ENDING = /(?<![.!?…])([.!?…।؟]+)["'”’»)\]]*(?: (?:''|['”’)])(?!\S))*(?=\s)|[。！？]+[”’」』）]*/gu;

export const LINE = /[^\n\r\v\f\u0085\u2028\u2029]+/g;
const CLOSED_LINE = /[.!?…:。！？]["'”’»)\]]*$/;
const WRAP_WIDTHS = { least: 30, most: 132 };

/** The sentences of a text in any script. A line break always ends one, unless the text is plainly hard-wrapped. */
export function splitSentences(text: string): Span[] {
  return splitAtCommonMarks(text).flatMap(({ start, end }) => {
    const cuts = [start, ...endingsIn(text.slice(start, end)).map((at) => start + at), end];
    return cuts.slice(1).map((cut, i) => trimSpan(text, { start: cuts[i], end: cut }));
  });
}

/** At the marks in `ENDING` alone. Unicode's rules know no abbreviations, so a full stop is judged here in any script. */
function splitAtCommonMarks(text: string): Span[] {
  const lines = [...text.matchAll(LINE)]
    .map((line) => trimSpan(text, { start: line.index, end: line.index + line[0].length }))
    .filter(({ start, end }) => end > start);
  return unwrap(text, lines).flatMap((paragraph) => splitParagraph(text, paragraph));
}

/** Joins the lines that were broken only because the next word did not fit. */
function unwrap(text: string, lines: Span[]): Span[] {
  const width = lines.reduce((widest, { start, end }) => Math.max(widest, end - start), 0);
  if (width < WRAP_WIDTHS.least || width > WRAP_WIDTHS.most) return lines;

  const breaks = lines.slice(1).map((next, i) => {
    const line = text.slice(lines[i].start, lines[i].end);
    const [nextWord] = text.slice(next.start, next.end).split(" ", 1);
    const adjacent = /^[ \t]*(\r\n|\n|\r)[ \t]*$/.test(text.slice(lines[i].end, next.start));
    const full = adjacent && line.length + 1 + nextWord.length > 0.85 * width && !/^[-*•]$/.test(nextWord);
    const midSentence = full && !CLOSED_LINE.test(line);
    return { adjacent, full, midSentence, runsOn: midSentence && /^\p{Ll}/u.test(nextWord) };
  });
  const count = (kind: keyof (typeof breaks)[number]): number => breaks.filter((each) => each[kind]).length;
  if (count("runsOn") === 0 || 2 * count("midSentence") < count("adjacent")) return lines;

  const paragraphs = [{ ...lines[0] }];
  breaks.forEach(({ full }, i) => {
    if (full) paragraphs[paragraphs.length - 1].end = lines[i + 1].end;
    else paragraphs.push({ ...lines[i + 1] });
  });
  return paragraphs;
}

function splitParagraph(text: string, { start, end }: Span): Span[] {
  const paragraph = text.slice(start, end);
  const cased = /\p{Lu}/u.test(paragraph);
  const sentences: Span[] = [];
  let from = 0;
  for (const { 0: ending, 1: mark, index } of paragraph.matchAll(ENDING)) {
    const to = index + ending.length;
    const before = paragraph.slice(Math.max(from, index - 20), index);
    const after = paragraph.slice(to, to + 20).trimStart();
    if (to === paragraph.length || (mark && !endsSentence(before, mark, after, cased))) continue;
    sentences.push({ start: start + from, end: start + to });
    from = to;
  }
  sentences.push({ start: start + from, end });
  return sentences.map((sentence) => trimSpan(text, sentence));
}

function endsSentence(before: string, mark: string, after: string, cased: boolean): boolean {
  // Nothing but a list's number, or nothing at all, has been read so far.
  if (/^\s*\d{0,2}$/.test(before) || /^[.,;:!?]/.test(after)) return false;
  const detached = mark === "." && before.endsWith(" ");
  if (detached) return true;
  if (cased && /^\p{Ll}+(?!\p{L})/u.test(after)) return false;
  if (mark !== ".") return true;

  const word = (/[\p{L}\p{N}.'’]*$/u.exec(before)?.[0] ?? "").replace(/^['’]/, "").toLowerCase();
  if (TITLES.has(word)) return false;
  if (BEFORE_NUMBERS.has(word)) return !/^\d/.test(after);
  if (AMBIGUOUS.has(word) || /^(\p{L}{1,2}\.)*\p{L}$/u.test(word)) return OPENERS.test(after);
  return true;
}
