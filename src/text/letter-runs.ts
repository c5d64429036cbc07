import { type Span, spansOf } from "./span.ts";

/** Letters and digits, with the marks and invisible joiners inside a word. The segmenter is slow on long strings. */
const RUN = /[\p{L}\p{Nd}\p{Nl}][\p{L}\p{Nd}\p{Nl}\p{M}\u00ad\u200c\u200d]{0,1999}/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

let segmenter: Intl.Segmenter | undefined;

/** Each run of letters and digits, as ROUGE takes in English. A script without spaces is split by dictionary. */
export function letterRuns(text: string): Span[] {
  return spansOf(text, RUN).flatMap((run) => {
    const letters = text.slice(run.start, run.end);
    if (!UNSPACED.test(letters)) return run;
    // A fixed locale keeps the words the same for every user.
    segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
    return Array.from(segmenter.segment(letters), ({ segment, index }) => ({
      start: run.start + index,
      end: run.start + index + segment.length,
    }));
  });
}
