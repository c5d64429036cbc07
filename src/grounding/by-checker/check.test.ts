import fc from "fast-check";
import { expect, test } from "vitest";
import { tinyEncoder } from "../../../test/support/encoders.ts";
import { openChecker, RISK_V2 } from "../../../test/support/ground.ts";
import { readJson } from "../../../test/support/process.ts";
import { sourceReader } from "../../entailment/readings.ts";
import { judgeSummary, readSummary } from "./check.ts";

const PIECES = [
  ...[
    "\n",
    "\n\n",
    "\r\n",
    "\n- ",
    "\n  - ",
    "\n1. ",
    "\n## ",
    "\n> ",
    "\n|---|---|\n",
    "\n---\n",
    "\n```\n",
    " | ",
    "<n>",
  ],
  ...[
    " ",
    ". ",
    ", ",
    ": ",
    ":",
    "; ",
    "**",
    "_",
    '"',
    "(",
    ")",
    "[1]",
    "[a](b)",
    "<think>",
    "</think>",
    "😀",
    "\u200b",
  ],
  ...["Summary", "Here is a summary of ", "Sure! ", "However, ", "He ", "Ilse", " and ", ", which ", " said that"],
  ...["The ferry stops", "zebras ran", "£9m", "-3%", "图书馆", "Hope this helps!"],
];

test("every word of any summary is in a claim or set aside, and verdicts agree with words", async () => {
  const checker = await openChecker(tinyEncoder("distilbert"));
  // The model has no part in this, so one answer serves for all.
  const doubting = {
    ...checker,
    judge: async (pairs) => pairs.map(() => ({ doubt: 1, contradiction: 0, tokens: [], truncated: false })),
  };
  const reader = sourceReader(doubting, "The ferry stops, said Ilse. It cost $9m.");
  const summaries = fc
    .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 14, size: "max" })
    .map((pieces) => pieces.join(""));
  const property = fc.asyncProperty(summaries, async (summary) => {
    const read = await readSummary(reader, summary).catch(
      (error) => void expect(error.message).toMatch(/makes no claim/),
    );
    if (!read) return;
    const { risk, claims, skipped, words } = judgeSummary(reader.source, read, readJson(RISK_V2));
    const isInside = (at) => [...claims, ...skipped].some(({ start, end }) => start <= at && at < end);
    expect([...summary.matchAll(/[\p{L}\p{N}]/gu)].filter(({ index }) => !isInside(index))).toEqual([]);
    expect([risk, ...claims.map((claim) => claim.risk)].filter((each) => !(each > 0 && each < 1))).toEqual([]);
    expect(words.some((word) => word.risk > 0.5)).toBe(claims.some(({ verdict }) => verdict !== "supported"));
  });
  await fc.assert(property, { seed: 0, numRuns: Number(process.env.FUZZ_ROUNDS ?? 500) });
});
