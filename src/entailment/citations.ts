// Where a summary says that its claims come from. A source keeps the same words, since a summary may speak of them.
import { type Span, spansOf } from "../text/span.ts";
import type { Known } from "./headings.ts";
import { CLOCK, secondsOf } from "./times.ts";

const SURNAME = String.raw`(?!(?:Jan|Febr)uary|March|April|May\b|June|July|August|(?:Sept|Nov|Dec)ember|October)\p{Lu}[\p{L}'’-]+`;
const AUTHORS = String.raw`${SURNAME}(?: ${SURNAME})?(?:(?:, ${SURNAME}){0,4},? (?:&|and) ${SURNAME},?| et al\.?,?|,)`;
const WORK = String.raw`${AUTHORS} (?:1[89]|20)\d\d[a-z]?(?:, pp?\. ?[\d–-]+)?`;
const CITATION = new RegExp(
  [
    String.raw`[[(](?:see |cf\. |e\.g\., )?${WORK}(?:; ${WORK}){0,9}[\])]`,
    // Chat models' tokens, with and without the private characters around them.
    String.raw`\ue200?(?:file)?cite(?:\ue202?turn\d+[a-z]+\d+)+(?:\ue202?L\d+(?:-L\d+)?)?\ue201?`,
    String.raw`:?(?:contentReference)?\[oaicite:\d+\](?:\{index=\d+\})?|\[cite_(?:start|end)\]|\[(?:web|file|page|citation):\d+\]`,
    String.raw`</?(?:cite|co)\b[^<>\n]{0,80}>|\(\[[\w.-]+\.[a-z]{2,6}\]\(http[^)\s]+\)\)`,
  ].join("|"),
  "gu",
);

const TIMES = `(${CLOCK})(?: ?(?:[-–—]|to) ?${CLOCK})?`;
const TIMESTAMP = new RegExp(
  String.raw`[[(](?:at |around |~)?${TIMES}[\])](?:\(http[^)\s]+\))?(?::| [-–—](?= ))?` +
    String.raw`|(?<=^[-*•#\s]{0,8}|[.!?] )(?:(?:At|Around) )?${TIMES}(?!\d| ?[ap]\.?m\b)(?:\*\*)?(?:[,:]| [-–—|])?(?= )`,
  "gmu",
);

/** A timestamp that the source does not bear out is left in its claim. */
export function findCitations(summary: string, known: Known): Span[] {
  const timestamps = [...summary.matchAll(TIMESTAMP)].flatMap(({ 0: stamp, 1: bracketed, 2: opening, index }) => {
    const [start, end] = [index, index + stamp.length];
    const line = `${summary.slice(summary.lastIndexOf("\n", start) + 1, start)} ${/.*/.exec(summary.slice(end))?.[0]}`;
    return known.isSaidAt(secondsOf(bracketed ?? opening), line) ? { start, end } : [];
  });
  return [...spansOf(summary, CITATION), ...timestamps];
}
