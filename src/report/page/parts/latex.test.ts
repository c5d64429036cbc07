import { expect, test } from "vitest";
import { latexWords } from "./latex.ts";

test("no character of a summary can be a command, and words keep their spacing", () => {
  const text = String.raw`50% \input{x}, a_b`;
  const mark = { label: "CT", colour: "F5D999" };
  const words = [
    { start: 0, end: 3, mark },
    { start: 4, end: 13 },
    { start: 13, end: 14 },
    { start: 15, end: 18 },
  ];
  expect(latexWords(text, words).split("\\raggedright ")[1]).toBe(String.raw`\marked{F5D999}{CT}{50\%}
\textbackslash{}input\{x\},
a\_b\par}
`);
});
