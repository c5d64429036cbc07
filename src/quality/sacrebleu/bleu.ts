// BLEU (Papineni et al. 2002) with sacreBLEU's defaults (Post 2018).
import { type CountedMetric, ngramCount, PYTHON_SPACE, sharedNgrams } from "./counts.ts";

const ORDERS = [1, 2, 3, 4];
const SPACE = new RegExp(`[${PYTHON_SPACE}]`, "u");

/** What the tokenizer of mteval-v13a first replaces, in this order. */
const ESCAPES = Object.entries({ "<skipped>": "", "-\n": "", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">" });
/** All ASCII punctuation but the apostrophe, comma, hyphen and full stop. */
const MARKS = "!-&(-+/:-@\\[-`{-~";
const TOKEN = new RegExp(`[${MARKS}]|[^${MARKS}${PYTHON_SPACE}]+`, "gu");

function tokenize(text: string): string[] {
  let end = text.length;
  while (end > 0 && SPACE.test(text[end - 1])) end--;
  let line = ` ${text.slice(0, end)} `;
  for (const [escaped, plain] of ESCAPES) if (line.includes(escaped)) line = line.replaceAll(escaped, plain);
  // The next two rules' matches do not overlap, which decides what becomes of "1..2".
  line = line.replace(/(\D)([.,])/g, "$1 $2 ").replace(/([.,])(\D)/g, " $1 $2");
  return line.replace(/(\d)-/g, "$1 - ").match(TOKEN) ?? [];
}

/** The summary's length, the closest reference's, the matches of each order, and the summary's n-grams of each. */
function count(summary: string, references: readonly string[]): number[] {
  const words = tokenize(summary);
  const numbers = new Map<string, number>();
  for (let i = 0; i < words.length; i++) numbers.set(words[i], i);
  const numbered = (text: string[]): number[] => text.map((word) => numbers.get(word) ?? -1);
  const others = references.map((reference) => numbered(tokenize(reference)));
  const distance = (length: number): number => Math.abs(length - words.length);
  const [closest] = others.map(({ length }) => length).sort((a, b) => distance(a) - distance(b) || a - b);
  const [matches] = sharedNgrams(numbered(words), [others], ORDERS.length);
  return [words.length, closest, ...matches, ...ORDERS.map((order) => ngramCount(words.length, order))];
}

/** With `effectiveOrder`, orders that the summary is too short for are left out. Without it they give a score of 0. */
function bleu([length, referenceLength, ...counts]: readonly number[], effectiveOrder: boolean): number {
  const totals = counts.slice(ORDERS.length).filter((total) => total > 0);
  if (counts[0] === 0 || (!effectiveOrder && totals.length < ORDERS.length)) return 0;
  // mteval's smoothing: the k-th order that has no match is given 1 / 2^k of one.
  let smoothed = 1;
  let logPrecisions = 0;
  for (const [i, total] of totals.entries()) {
    if (counts[i] === 0) smoothed /= 2;
    logPrecisions += Math.log((counts[i] || smoothed) / total);
  }
  const logBrevity = Math.min(0, 1 - referenceLength / length);
  return 100 * Math.exp(logBrevity + logPrecisions / totals.length);
}

const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/gu;

/** Whether much of a text is in a script without spaces, and has not been split into words beforehand. */
function lacksSpaces(text: string): boolean {
  // None of them comes before Thai, and most texts have no such character at all.
  if (!/[^\0-\u0dff]/.test(text)) return false;
  const letters = text.match(UNSPACED)?.length ?? 0;
  return letters > 0.3 * text.length && text.length > 5 * text.split(" ").length;
}

export const BLEU: CountedMetric = {
  count,
  ofSummary: (counts) => bleu(counts, true),
  ofSystem: (sums) => bleu(sums, false),
  settings: "case:mixed|eff:no|tok:13a|smooth:exp",
  caveats: [
    {
      applies: (summary, references) => [summary, ...references].some(lacksSpaces),
      spoils: true,
      message:
        "BLEU splits words at spaces, which this script lacks, so its score means little. " +
        "Use chrf, or put spaces between the words.",
    },
    {
      applies: (_, references) => references.some((text) => !text.trim()),
      message:
        "BLEU counts an empty reference, as sacreBLEU does, so a short summary may escape the brevity penalty. " +
        "If it is padding, remove it.",
    },
  ],
};
