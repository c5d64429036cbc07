import { option, SumscopeError } from "../../errors.ts";
import { type Grounding, isChecked, isGrounded } from "../../grounding/grounding.ts";
import { slicerOf } from "../../records/offsets.ts";
import type { FlatRow, Writes } from "../command.ts";

export const writes: Writes = {
  isResult: isGrounded,
  fields: { words: isGrounded, risk: isGrounded, claims: isChecked, skipped: isChecked },
  offsets: (result) => ({
    source: [
      "words.evidence",
      "words.evidence.sentence",
      ...(isChecked(result) ? ["claims.evidence", "claims.checker.evidence"] : []),
    ],
    summary: ["words", ...(isChecked(result) ? ["claims", "skipped"] : [])],
  }),
  lists: ["words", "givenWords", "claims", "skipped"],
  rows: { word: wordRows, claim: claimRows },
  usualRows: "word",
};

function wordRows(result: Grounding): FlatRow[] {
  const claims = isChecked(result) ? result.claims : [];
  const slice = slicerOf(result, result.source);
  return result.words.map(({ evidence, checker, ...rest }, word) => {
    const { kind, start, end } = evidence ?? {};
    const claim = claims.findIndex((own) => own.start < rest.end && rest.start < own.end);
    return {
      word,
      ...rest,
      evidence: { kind, text: evidence ? slice(start, end) : undefined, start, end },
      ...(claims.length > 0 && {
        claim: { index: claim < 0 ? undefined : claim, verdict: claims[claim]?.verdict, risk: claims[claim]?.risk },
      }),
    };
  });
}

function claimRows(result: Grounding): FlatRow[] {
  if (!isChecked(result)) {
    throw new SumscopeError(`Only the results of ground with a checker have claims. Use ${option("rows", "summary")}.`);
  }
  const [ofSource, ofSummary] = [result.source, result.summary].map((text) => slicerOf(result, text));
  return result.claims.map(({ evidence, checker, ...rest }, claim) => ({
    claim,
    text: ofSummary(rest.start, rest.end),
    ...rest,
    evidence: evidence.map(({ start, end }) => ofSource(start, end)).join(" … "),
  }));
}
