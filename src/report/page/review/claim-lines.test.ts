import { expect, test } from "vitest";
import { claimLines } from "./claim-lines.ts";

/** Claims are written in braces. A line that is no claim comes back in parentheses. */
function linesOf(written) {
  const claims = [...written.matchAll(/\{[^}]*\}/g)].map(({ 0: claim, index }, i) => ({
    start: index - 2 * i,
    end: index - 2 * i + claim.length - 2,
  }));
  const summary = written.replace(/[{}]/g, "");
  return claimLines(summary, claims).map(({ start, end, claim }) =>
    claim === undefined ? `(${summary.slice(start, end)})` : summary.slice(start, end),
  );
}

test.each([
  ["{One.} {Two.}", ["One.", "Two."]],
  ["{One.} [1] **{Two.}** [2]", ["One. [1]", "**Two.** [2]"]],
  [
    "Sure:\r\n\r\n# Title\r\n  - {One.}\r\n- {Two.}\r\n\r\nBye!\r\n",
    ["(Sure:\r\n\r\n# Title)", "  - One.", "- Two.", "(Bye!)"],
  ],
  ["In short: {one,\nwrapped.}\n---\n{Two.}", ["In short: one,\nwrapped.", "(---)", "Two."]],
])("%j is shown with none of its text left out", (written, lines) => {
  expect(linesOf(written)).toEqual(lines);
});
