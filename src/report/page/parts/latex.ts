// A summary, coloured word by word.
import { fragment, lettersOf, linesOf, texOf, widthOf } from "./latex-letters.ts";

/** In ems. What is longer and has no space may break, so that it fits one of a paper's two columns. */
const LONGEST_RUN = 16;
/** In ems, with the box's margins. */
const LABEL_WIDTH = 1.5;

/** A word on its colour, given as in RRGGBB, with a label after it. */
interface MarkedWord {
  start: number;
  end: number;
  mark?: { label: string; colour: string };
}

export function latexWords(text: string, words: readonly MarkedWord[]): string {
  let [body, run] = ["", 0];
  for (const [i, { start, end, mark }] of words.entries()) {
    if (i > 0 && start > words[i - 1].end) [body, run] = [`${body}\n`, 0];
    const parts = linesOf(lettersOf(text.slice(start, end)), LONGEST_RUN);
    for (const part of parts) {
      const width = widthOf(part) + (mark ? LABEL_WIDTH : 0);
      if (run > 0 && run + width > LONGEST_RUN) [body, run] = [`${body}\\allowbreak{}`, 0];
      const label = mark && part === parts.at(-1) ? texOf(lettersOf(mark.label)) : "";
      body += mark ? `\\marked{${mark.colour}}{${label}}{${texOf(part)}}` : texOf(part);
      run += width;
    }
  }
  return fragment(
    [
      "% Needs \\usepackage{xcolor}. Define \\marked{colour}{label}{word} beforehand for another look.",
      "\\providecommand{\\marked}[3]{{\\fboxsep=1pt\\colorbox[HTML]{#1}{\\strut#3}}\\textsubscript{\\tiny#2}}",
    ],
    `{\\raggedright ${body}\\par}`,
  );
}
