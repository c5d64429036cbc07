// Compiles what the pages save as LaTeX.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "../../scripts/programs.mjs";
import { run, scratchFolder } from "./process.ts";

export const PDFLATEX = findProgram("SUMSCOPE_PDFLATEX", "pdflatex");

/** Sets fragments in a plain article, with the packages that they ask for. `faults` are errors, overflows and lost characters. */
export async function compiled(fragments, { points = 10 } = {}) {
  const folder = scratchFolder();
  const packages = new Set(fragments.flatMap((each) => each.match(/(?<=^% Needs )\\usepackage\{\w+\}/) ?? []));
  const preamble = `\\documentclass[${points}pt]{article}${[...packages].join("")}\\tracinglostchars=2`;
  writeFileSync(join(folder, "paper.tex"), [preamble, "\\begin{document}", ...fragments, "\\end{document}"].join("\n"));
  const { status, stdout: log } = await run(PDFLATEX, ["-draftmode", "-interaction=nonstopmode", "paper.tex"], {
    cwd: folder,
  });
  const faults = log.split("\n").filter((line) => /^(!|Overfull|Missing character)/.test(line));
  return { log, faults: status === 0 ? faults : [...faults, `exit ${status}`] };
}
