// The evidence for a link between two words of a pair: their vectors, their spelling, and the links around them.
import { sum, sumOver } from "../../stats/describe.ts";
import { termReader } from "../../text/terms.ts";
import { contextFeatures, dice, type Feature, trigramsOf } from "../combined.ts";
import { coreOf, typeOf } from "../task.ts";
import type { Grid } from "./cosines.ts";
import type { Pair, ReadWord } from "./pairs.ts";
import { type Cell, spelledTogether } from "./spelling.ts";

export interface Evidence {
  size: [summaryWords: number, sourceWords: number];
  /** The cells that may be links. No other is scored. */
  candidates: Cell[];
  /** Groups of cells that are links together or not at all. */
  together: Cell[][];
  /** The features that depend on no other link. */
  fixed: Record<string, Feature>;
  /** The features of the links around a cell. */
  around(beliefs: Grid): Record<string, Feature>;
}

/** Words that are spelt differently and are less alike than this are hardly ever linked by people. */
const LEAST_COSINE = 0.1;
/** The inverse temperature of a softmax over cosines. */
const SHARPNESS = 10;
/** The words on either side of a source word whose links show that the summary draws on that place. */
const STRETCH = 12;

export function evidenceOf(pair: Pair, [lower, upper]: readonly Grid[]): Evidence {
  const [written, read] = [pair.summary, pair.source].map(describe);
  const together = spelledTogether(pair);
  const gridOf = (value: Feature): Grid => written.map((_, j) => read.map((_, i) => value(j, i)));
  const cosines = gridOf((j, i) => (lower[j][i] + upper[j][i]) / 2);
  const equal = gridOf((j, i) => Number(written[j].type === read[i].type));
  for (const [[j, i]] of together) equal[j][i] = 1;
  const akin = gridOf((j, i) => Number(equal[j][i] || written[j].keys.some((key) => read[i].keys.includes(key))));

  const [byCosine, byEqual, byAkin] = [cosines, equal, akin].map(linesOf);
  const same: Feature = (j, i) => equal[j][i];
  const different: Feature = (j, i) => 1 - equal[j][i];
  const spelling: Feature = (j, i) => different(j, i) * dice(written[j].grams, read[i].grams);
  type Kind = "figure" | "name" | "content";
  const both = (kind: Kind, j: number, i: number): number => (1 - akin[j][i]) * written[j][kind] * read[i][kind];
  const one = (kind: Kind, j: number, i: number): number => (1 - akin[j][i]) * (written[j][kind] ^ read[i][kind]);
  const fixed: Record<string, Feature> = {
    link: () => 1,
    lower: (j, i) => lower[j][i],
    upper: (j, i) => upper[j][i],
    shareOfRow: (j, i) => softmaxAt(cosines[j], i),
    shareOfColumn: (j, i) => softmaxAt(byCosine.columns[i], j),
    leadInRow: (j, i) => cosines[j][i] - bestBut(cosines[j], i),
    leadInColumn: (j, i) => cosines[j][i] - bestBut(byCosine.columns[i], j),
    cosineBefore: (j, i) => cosines[j - 1]?.[i - 1] ?? 0,
    cosineAfter: (j, i) => cosines[j + 1]?.[i + 1] ?? 0,
    same,
    sameAndShort: (j, i) => same(j, i) * written[j].short,
    samePunctuation: (j, i) => same(j, i) * written[j].punctuation,
    sameContent: (j, i) => akin[j][i] * written[j].content,
    sameStem: (j, i) => akin[j][i] - same(j, i),
    unique: (j, i) => akin[j][i] * Number(byAkin.rowSums[j] === 1 && byAkin.columnSums[i] === 1),
    spelling,
    copiedFromElsewhere: (j, i) => different(j, i) * Math.min(1, byEqual.rowSums[j]),
    copiedToElsewhere: (j, i) => different(j, i) * Math.min(1, byEqual.columnSums[i]),
    differentAndShort: (j, i) => different(j, i) * written[j].short,
    onePunctuation: (j, i) => written[j].punctuation ^ read[i].punctuation,
    twoFigures: (j, i) => both("figure", j, i),
    oneFigure: (j, i) => one("figure", j, i),
    twoNames: (j, i) => both("name", j, i) * (1 - spelling(j, i)),
    oneName: (j, i) => one("name", j, i),
    twoContentWords: (j, i) => both("content", j, i),
    oneContentWord: (j, i) => one("content", j, i),
  };

  function around(beliefs: Grid): Record<string, Feature> {
    const { columns, rowSums, columnSums } = linesOf(beliefs);
    const at: Feature = (j, i) => beliefs[j]?.[i] ?? 0;
    const { before, after, next, ...others } = contextFeatures(beliefs);
    // People link more freely between two paraphrases than between a passage and a statement drawn from it.
    const density = sum(rowSums) / Math.max(written.length, read.length);
    const inStretch = pair.source.map(({ index }, i) =>
      sum(columnSums.filter((_, k) => k !== i && Math.abs(pair.source[k].index - index) <= STRETCH)),
    );
    return {
      ...others,
      linksInStretch: (_, i) => Math.log1p(inStretch[i]),
      shareInStretch: (_, i) => inStretch[i] / (1 + sum(rowSums)),
      before,
      after,
      next,
      near: (j, i) => Math.min(1, before(j, i) + after(j, i)),
      crossed: (j, i) =>
        sumOver([-2, -1, 1, 2], (step) => at(j + step, i - Math.sign(step)) + at(j - Math.sign(step), i + step)),
      shortAndNext: (j, i) => written[j].short * next(j, i),
      linkedElsewhere: (j, i) => Math.min(1, rowSums[j] - at(j, i)),
      rivalInRow: (j, i) => bestBut(beliefs[j], i),
      rivalInColumn: (j, i) => bestBut(columns[i], j),
      besideInRow: (j, i) => at(j, i - 1) + at(j, i + 1),
      besideInColumn: (j, i) => at(j - 1, i) + at(j + 1, i),
      density: () => density,
      densityIfDifferent: (j, i) => density * different(j, i),
    };
  }

  const candidates = cosines.flatMap((row, j) =>
    row.flatMap((cosine, i): Cell[] => (cosine > LEAST_COSINE || akin[j][i] ? [[j, i]] : [])),
  );
  return { size: [written.length, read.length], candidates, together, fixed, around };
}

/** The kinds are 0 or 1. */
interface Described extends Record<"short" | "punctuation" | "figure" | "name" | "content", number> {
  type: string;
  grams: Set<string>;
  /** Its stems, and the values of its figures. */
  keys: string[];
}

function describe(words: readonly ReadWord[]): Described[] {
  const termsOf = termReader();
  return words.map((word, k) => {
    const [type, terms] = [typeOf(word), termsOf(word.text)];
    const content = terms.filter(({ isContent }) => isContent);
    const opensSentence = k === 0 || /[.!?]$/.test(words[k - 1].text);
    return {
      type,
      grams: trigramsOf(type),
      keys: terms.flatMap(({ keys }) => keys),
      short: Number(type.length <= 3),
      punctuation: Number(!coreOf(word.text)),
      figure: Number(content.some(({ figure }) => figure)),
      name: Number(!opensSentence && /^\p{P}*\p{Lu}/u.test(word.text)),
      content: Number(content.length > 0),
    };
  });
}

function linesOf(grid: Grid): { columns: Grid; rowSums: number[]; columnSums: number[] } {
  const columns = grid[0].map((_, i) => grid.map((row) => row[i]));
  return { columns, rowSums: grid.map(sum), columnSums: columns.map(sum) };
}

const softmaxAt = (line: readonly number[], own: number): number =>
  1 / sumOver(line, (cosine) => Math.exp(SHARPNESS * (cosine - line[own])));

const bestBut = (line: readonly number[], own: number): number =>
  line.reduce((best, value, k) => (k === own ? best : Math.max(best, value)), 0);
