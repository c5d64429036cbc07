// Users' text as LaTeX that pdflatex sets with no package. None of it can be a command, and none is left out.
import type { Span } from "../../../text/span.ts";
import { fittingGroups } from "../format.ts";

/** One character, or what is never broken, with a width in ems that Computer Modern does not exceed. */
export interface Letter {
  tex: string;
  width: number;
}

/** XeLaTeX and LuaLaTeX set the character if the font has it. Otherwise its stand-in is set. */
const UNICODE_OR = String.raw`% A character that the engine or the font lacks is set as its stand-in, such as its code point.
\providecommand{\unicodeor}[2]{\ifnum0\ifdefined\Umathchar\iffontchar\font${"`"}#1 1\fi\fi=1 #1\else#2\fi}`;

const SPELT: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "`": "\\`{}",
  // At the start of a row, these would be read as part of the line break before it.
  "[": "{[}",
  "*": "{*}",
  "−": "$-$",
  "▲": "$\\triangle$",
  ...Object.fromEntries([..."{}$&#%_"].map((mark) => [mark, `\\${mark}`])),
};

const MATHEMATICS = String.raw`≥\geq ≤\leq ≠\neq ≈\approx ≡\equiv ∼\sim ∞\infty √\surd ∈\in ⇒\Rightarrow ↔\leftrightarrow
  →\rightarrow ←\leftarrow ↑\uparrow ↓\downarrow «\ll »\gg ′' ″'' α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta
  θ\theta ι\iota κ\kappa λ\lambda μ\mu ν\nu ξ\xi π\pi ρ\rho σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega
  Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega`;
const STAND_INS = new Map(MATHEMATICS.split(/\s+/).map((entry) => [entry[0], `$${entry.slice(1)}$`]));

/** What LaTeX's default encoding has, beside ASCII: these, and the letters of Europe under any accent but the ogonek. */
const SIGNS = "‘’“”–—…£€¥¢©®™°±×÷§¶•·¡¿½¼¾²³µßæÆøØœŒłŁı";
const isAccented = (character: string): boolean =>
  /[\u00c0-\u017f\u0218-\u021b]/.test(character) && /^[A-Za-z](?!\u0328)\p{M}$/u.test(character.normalize("NFD"));

const WIDTHS: [RegExp, number][] = [
  [/[il.,:;'!|[\]]/, 0.28],
  [/[ ()fjrstI-]/, 0.4],
  [/[\dacegoz/]/, 0.5],
  [/[bdhknpquvxy]/, 0.56],
  [/[A-LN-VX-Zw=+<>−]/, 0.79],
];
const WIDEST = 1.35;

export function widthOf(letters: readonly Letter[]): number {
  return letters.reduce((sum, { width }) => sum + width, 0);
}

export function lettersOf(text: string): Letter[] {
  return [...text.normalize("NFC").replace(/[\s\p{Cc}]+/gu, " ")].map((character, i, all) => {
    if (/[ -~]/.test(character) || character in SPELT || SIGNS.includes(character) || isAccented(character)) {
      // TeX would make a dash of two hyphens.
      const tex = SPELT[character] ?? (character === "-" && all[i - 1] === "-" ? "{}-" : character);
      return { tex, width: WIDTHS.find(([kind]) => kind.test(character))?.[1] ?? WIDEST };
    }
    const code = `[U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}]`;
    const standIn = STAND_INS.get(character);
    return { tex: `\\unicodeor{${character}}{${standIn ?? code}}`, width: standIn ? WIDEST : widthOf(lettersOf(code)) };
  });
}

export const texOf = (letters: readonly Letter[]): string => letters.map(({ tex }) => tex).join("");

/** A fragment to \input in a paper, after the lines that it needs. */
export function fragment(opening: readonly string[], body: string): string {
  return [...opening, ...(body.includes("\\unicodeor") ? [UNICODE_OR] : []), `${body}\n`].join("\n");
}

/** Parts that each end with one of some marks, but for the last. */
function splitAfter<Each extends Letter>(letters: readonly Each[], marks: readonly string[]): Each[][] {
  return fittingGroups(letters, (part) => !marks.includes(part[part.length - 2].tex));
}

/** The words of a text, each with the space after it. */
export const wordsOf = <Each extends Letter>(letters: readonly Each[]): Each[][] => splitAfter(letters, [" "]);

/** Lines no wider than `room`, but for a space at their end. A word is broken only if it fits on no line, at a mark if it can be. */
export function linesOf<Each extends Letter>(letters: readonly Each[], room: number): Each[][] {
  const fits = (line: Each[]): boolean => widthOf(line.at(-1)?.tex === " " ? line.slice(0, -1) : line) <= room;
  const parts = wordsOf(letters)
    .flatMap((word) => (fits(word) ? [word] : splitAfter(word, ["/", "-", "\\_"])))
    .flatMap((part) => (fits(part) ? [part] : part.map((letter) => [letter])));
  return fittingGroups(parts, (group) => fits(group.flat())).map((group) => group.flat());
}

/** In ems. What is longer and has no space may break, so that it fits one of a paper's two columns. */
const LONGEST_RUN = 16;
/** In ems, with the box's margins. */
const LABEL_WIDTH = 1.5;

/** A word on its colour, given as in RRGGBB, with a label after it. */
export interface MarkedWord extends Span {
  mark?: { label: string; colour: string };
}

/** A summary, coloured word by word. */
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
