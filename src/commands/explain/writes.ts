import { option, SumscopeError } from "../../errors.ts";
import { citationsOf, mostCited } from "../../explain/citation/citations.ts";
import type { Decision, Explanation } from "../../explain/explanation.ts";
import { MODES, ModeTally } from "../../explain/modes.ts";
import { isGrounded } from "../../grounding/grounding.ts";
import { type Slice, slicerOf } from "../../records/offsets.ts";
import type { InputRecord } from "../../records/record.ts";
import { topIndices } from "../../stats/describe.ts";
import { type Span, spanAt } from "../../text/span.ts";
import { type FlatRow, itemsHave, ownedIf, type Writes } from "../command.ts";

const isExplained = ({ decisions, sourceTokens }: InputRecord): boolean =>
  Array.isArray(decisions) && Array.isArray(sourceTokens);

const isCited = (result: object): boolean => citationsOf(result) !== undefined;

export const writes: Writes = {
  isResult: isExplained,
  fields: {
    ...ownedIf(isExplained, ["sentences", "sourceTokens", "decisions"]),
    words: (result) => isExplained(result) || isGrounded(result),
    givenWords: ({ givenWords }) => itemsHave(givenWords, "decision"),
    citations: isCited,
  },
  offsets: (result) => ({
    source: ["sentences", "sourceTokens"],
    summary: [
      ...["decisions", "focus"],
      ...["words", "givenWords"].filter((list) => itemsHave(result[list], "decision")),
      ...(isCited(result) ? ["citations"] : []),
    ],
  }),
  lists: ["sentences", "sourceTokens", "decisions", "words", "givenWords", "focus", "citations"],
  rows: { decision: decisionRows, citation: citationRows },
  usualRows: "decision",
  totals: modeCounts,
};

/** `ground` keeps an explanation's words as `givenWords`. */
function modeCounts(result: Explanation & { givenWords?: Explanation["words"] }): FlatRow {
  const tally = new ModeTally();
  tally.add((isGrounded(result as object) ? result.givenWords : result.words) ?? []);
  return Object.fromEntries(MODES.map((mode) => [`words.${mode}`, tally.all[mode]]));
}

function decisionRows(result: Explanation): FlatRow[] {
  const citations = citationsOf(result) ?? [];
  const slice = slicerOf(result, result.source);
  return result.decisions.map((decision, step) => {
    const citation = citations[spanAt(citations, decision.start)];
    const [index] = citation ? mostCited(citation, 1) : [];
    return {
      step,
      ...decisionCells(decision, result, slice),
      ...(citation && { cited: { index, score: citation.scores[index] } }),
    };
  });
}

/** A row for each sentence of the summary with each of the source. */
function citationRows(result: Explanation): FlatRow[] {
  const citations = citationsOf(result);
  if (!citations)
    throw new SumscopeError(
      `Only the results of explain ${option("cite")} have citations. Use ${option("rows", "summary")}.`,
    );
  const { source, summary, sentences } = result;
  const [ofSource, ofSummary] = [source, summary].map((text) => slicerOf(result, text));
  const placed = (slice: Slice, { start, end }: Span, index: number): FlatRow => ({
    index,
    text: slice(start, end),
    start,
    end,
  });
  return citations.flatMap((citation, i) =>
    citation.scores.map((score, j) => ({
      sentence: placed(ofSummary, citation, i),
      cited: { ...placed(ofSource, sentences[j], j), score },
    })),
  );
}

function decisionCells(decision: Decision, { sourceTokens }: Explanation, slice: Slice): FlatRow {
  const { token, text, start, end, pos, mode, hard, p, distance, fusion, attribution = {} } = decision;
  const probes = decision.sentenceP;
  const [best] = topIndices(probes ?? [], 1);
  const strongest = Object.entries(attribution).map(([method, scores]) => {
    const sizes = scores.map((score, i) => (sourceTokens[i].start === null ? -1 : Math.abs(score)));
    const [top] = topIndices(sizes, 1);
    const { start, end } = sourceTokens[top];
    return [method, { text: slice(start, end), start, end, score: scores[top] }];
  });
  return {
    ...{ token, text, start, end, pos, mode, hard, p, distance },
    ...(probes && { bestSentence: { index: best, p: probes[best] } }),
    ...(fusion && { fusion: { first: fusion.sentences[0], second: fusion.sentences[1], p: fusion.p } }),
    top: Object.fromEntries(strongest),
  };
}
