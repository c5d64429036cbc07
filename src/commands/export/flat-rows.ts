// Results as the rows of a flat table.
import { type Coverage, isCovered, lengthOf, omittedOf } from "../../coverage/coverage.ts";
import { option, SumscopeError } from "../../errors.ts";
import { citationsOf, mostCited } from "../../explain/citation/citations.ts";
import type { ComparedSummary } from "../../explain/comparison/comparison.ts";
import type { Decision, Explanation } from "../../explain/explanation.ts";
import { MODES, ModeTally } from "../../explain/modes.ts";
import { isChecked, isGrounded } from "../../grounding/grounding.ts";
import { type Slice, slicerOf } from "../../records/offsets.ts";
import { isObject } from "../../records/record.ts";
import { topIndices } from "../../scoring/distribution.ts";
import { type Span, spanAt } from "../../text/span.ts";

export type FlatRow = Record<string, unknown>;

export const ROW_KINDS = ["decision", "word", "claim", "citation", "summary"] as const;

export type RowKind = (typeof ROW_KINDS)[number];

/** Lists with an item for each token or word, which no cell should hold. */
const BULKY = [
  "decisions",
  "words",
  "givenWords",
  "sourceTokens",
  "summaryTokens",
  "sentences",
  "focus",
  "matrices",
  "sourceWords",
  "summaryWords",
];
/** Not repeated on the row of each decision or word. */
const TEXTS = ["source", "summary", "givenSummary", "reference", "references", "priorReferences"];

const isExplained = (result: object): result is Explanation => Array.isArray((result as Explanation).decisions);

const isCompared = (result: object): result is ComparedSummary => "sourceRead" in result && "words" in result;

/** By default a grounding or a comparison gets a row for each word, an explanation one for each decision, and any other result one. */
export function flatRows(result: object, place: number, kind = usualRows(result)): FlatRow[] {
  const bulky = [
    ...BULKY,
    ...(citationsOf(result) ? ["citations"] : []),
    ...(isChecked(result) ? ["claims", "skipped"] : []),
  ];
  const without = (fields: string[]): FlatRow =>
    flattened(
      Object.fromEntries(
        Object.entries(result).filter(([field, value]) => value !== undefined && !fields.includes(field)),
      ),
    );
  if (kind === "summary")
    return [
      {
        ...without(bulky),
        ...(isExplained(result) && modeCounts(result)),
        ...(isCovered(result) && omissions(result)),
      },
    ];

  const shared = { result: place, ...without([...bulky, ...TEXTS]) };
  return { decision: decisionRows, word: wordRows, claim: claimRows, citation: citationRows }
    [kind](result)
    .map((cells) => {
      const own = flattened(cells);
      // A field of the record that has a cell's name keeps its value under a longer one.
      const kept = Object.entries(shared).map(([name, value]) => [name in own ? `record.${name}` : name, value]);
      return { ...Object.fromEntries(kept), ...own };
    });
}

function usualRows(result: object): RowKind {
  if (isGrounded(result) || isCompared(result)) return "word";
  return isExplained(result) ? "decision" : "summary";
}

/** `ground` keeps an explanation's words as `givenWords`. */
function modeCounts(result: Explanation & { givenWords?: Explanation["words"] }): FlatRow {
  const tally = new ModeTally();
  tally.add((isGrounded(result as object) ? result.givenWords : result.words) ?? []);
  return Object.fromEntries(MODES.map((mode) => [`words.${mode}`, tally.all[mode]]));
}

function omissions({ summary, facts }: Coverage & { summary: string }): FlatRow {
  return flattened({ summaryLength: lengthOf(summary), omittedFacts: omittedOf(facts).map(({ text }) => text) });
}

function wordRows(result: object): FlatRow[] {
  if (!isGrounded(result)) {
    if (isCompared(result)) return result.words.map((word) => ({ ...word }));
    throw new SumscopeError(
      `Only the results of ground and compare have a row for each word. Use ${option("rows", "summary")}.`,
    );
  }
  const claims = isChecked(result) ? result.claims : [];
  const slice = slicerOf(result, result.source);
  return result.words.map(({ evidence, ...rest }, word) => {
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

function claimRows(result: object): FlatRow[] {
  if (!isChecked(result)) {
    throw new SumscopeError(`Only the results of ground with a checker have claims. Use ${option("rows", "summary")}.`);
  }
  const [ofSource, ofSummary] = [result.source, result.summary].map((text) => slicerOf(result, text));
  return result.claims.map(({ evidence, ...rest }, claim) => ({
    claim,
    text: ofSummary(rest.start, rest.end),
    ...rest,
    evidence: evidence.map(({ start, end }) => ofSource(start, end)).join(" … "),
  }));
}

function decisionRows(result: object): FlatRow[] {
  if (!isExplained(result))
    throw new SumscopeError(`Only the results of explain have decisions. Use ${option("rows", "summary")}.`);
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
function citationRows(result: object): FlatRow[] {
  const citations = citationsOf(result);
  if (!citations)
    throw new SumscopeError(
      `Only the results of explain ${option("cite")} have citations. Use ${option("rows", "summary")}.`,
    );
  const { source, summary, sentences } = result as Explanation;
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
    const [top] = topIndices(
      scores.map((score, i) => (sourceTokens[i].start === null ? -1 : Math.abs(score))),
      1,
    );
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

/** Objects spread over columns with dotted names, and a list is one cell of JSON. */
function flattened(fields: FlatRow, prefix = ""): FlatRow {
  const entries = Object.entries(fields).flatMap(([name, value]) =>
    isObject(value)
      ? Object.entries(flattened(value, `${prefix}${name}.`))
      : [[prefix + name, Array.isArray(value) ? JSON.stringify(value) : value]],
  );
  return Object.fromEntries(entries);
}
