// Fragments to \input in a paper. Users' text is escaped, so that none of it can be a command.

const SPELT: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  // At the start of a row, these would be read as part of the line break before it.
  "[": "{[}",
  "*": "{*}",
  "−": "$-$",
  "▲": "$\\triangle$",
};

function escaped(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").replace(/[\\~^<>|[*−▲{}$&#%_]/g, (mark) => SPELT[mark] ?? `\\${mark}`);
}

function contentOf(node: Node): string {
  if (!node.hasChildNodes()) return escaped(node.textContent ?? "");
  const content = [...node.childNodes].map(contentOf).join("");
  return node.nodeName === "B" ? `\\textbf{${content}}` : content;
}

/** The rows that a table shows, rounded as it shows them. */
export function latexTable(body: HTMLElement): string {
  const [head, ...rows] = [...(body.querySelector("table") as HTMLTableElement).rows].map(({ cells }) => [...cells]);
  const aligned = head.map(({ classList }) => {
    if (classList.contains("prose")) return "p{0.4\\linewidth}";
    return classList.contains("number") ? "r" : "l";
  });
  const line = (cells: HTMLElement[]): string => `${cells.map((cell) => contentOf(cell).trim()).join(" & ")} \\\\`;
  return [
    "% Needs \\usepackage{booktabs}.",
    `\\begin{tabular}{${aligned.join("")}}`,
    "\\toprule",
    line(head),
    "\\midrule",
    ...rows.map(line),
    "\\bottomrule",
    "\\end{tabular}\n",
  ].join("\n");
}

/** A word on its colour, given as in RRGGBB, with a label after it. */
interface MarkedWord {
  start: number;
  end: number;
  mark?: { label: string; colour: string };
}

export function latexWords(text: string, words: readonly MarkedWord[]): string {
  const written = words.map(({ start, end, mark }, i) => {
    const [gap, word] = [i > 0 && start > words[i - 1].end ? "\n" : "", escaped(text.slice(start, end))];
    return gap + (mark ? `\\marked{${mark.colour}}{${escaped(mark.label)}}{${word}}` : word);
  });
  return [
    "% Needs \\usepackage{xcolor}. Define \\marked{colour}{label}{word} beforehand for another look.",
    "\\providecommand{\\marked}[3]{{\\fboxsep=1pt\\colorbox[HTML]{#1}{\\strut#3}}\\textsubscript{\\tiny#2}}",
    `{\\raggedright ${written.join("")}\\par}\n`,
  ].join("\n");
}
