import { expect, test } from "vitest";
import { formatChecked } from "./text.ts";

test("marks flagged words and what was set aside, and quotes speech without its timings", () => {
  const source = "<v Ann>The dam</v>\n\n2\n00:00:02.000 --> 00:00:03.000\n<v Ann>held.";
  const summary = "## Notes\nThe dam broke. Sure! Hope this helps!";
  const span = (text) => ({ start: summary.indexOf(text), end: summary.indexOf(text) + text.length });
  const skipped = [
    ["##", "markup"],
    ["Notes", "heading"],
    ["Sure!", "chatter"],
    ["Hope this helps!", "chatter"],
  ];
  const text = formatChecked(
    {
      source,
      summary,
      risk: 0.9,
      claims: [
        { ...span("The dam broke."), verdict: "contradicted", risk: 0.9, evidence: [{ start: 0, end: source.length }] },
      ],
      words: [{ ...span("broke."), risk: 0.9, reason: "" }],
      skipped: skipped.map(([words, kind]) => ({ ...span(words), kind })),
    },
    "dam",
  );
  expect(text).toContain("## ‹Notes›\nThe dam [broke.] ‹Sure! Hope this helps!›");
  expect(text).toContain("source: Ann: The dam held.");
});
